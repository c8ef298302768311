import { Fragment, type VNode } from 'preact';
import { type PlannedStep, setsItsField } from '../../consent/approval.ts';
import { siteOf } from '../../consent/origins.ts';
import type { ControlFacts, FieldFacts, FileFacts, StepFacts } from '../../consent/step.ts';
import { Sentence } from '../shared/controls.tsx';
import { Icon } from '../shared/icons.tsx';
import { oneLine, t } from '../shared/text.ts';
import { Exact } from './exact.tsx';

export function Steps({ steps, origin }: { steps: PlannedStep[]; origin: string }): VNode {
  return (
    <ol class={steps.length > 1 ? 'steps' : 'steps single'}>
      {steps.map((step, index) => (
        <Step key={index} step={step} earlier={steps.slice(0, index)} isElsewhere={step.origin !== origin} />
      ))}
    </ol>
  );
}

function nameOf(control: ControlFacts): string {
  const name = oneLine(control.name);
  return name ? t('quoted', name) : t('unnamed', oneLine(control.role));
}

function Summary({ facts }: { facts: StepFacts }): VNode {
  const { action, control, triggers } = facts;
  const target = control ? nameOf(control) : oneLine(facts.target ?? t('thePage'));
  if (action === 'press') return <Sentence of={['step_press', oneLine(facts.key ?? ''), target]} />;
  if (action === 'drag' && triggers) return <Sentence of={['step_drag_onto', target, nameOf(triggers)]} />;
  if (action === 'dialog' && facts.acceptsDialog) return <Sentence of={['step_dialog_accept']} />;
  if (action === 'check' && facts.checked === false) return <Sentence of={['step_uncheck', target]} />;
  return <Sentence of={[facts.submit ? 'step_type_submit' : `step_${action}`, target]} />;
}

/** How the step departs from a plain one of its kind. */
function mannerOf({ count = 1, button = 'left', modifiers = [], clear }: StepFacts): string[] {
  return [
    count > 1 && t('manner_times', count),
    button !== 'left' && t(`manner_${button}`),
    modifiers.length > 0 && t('manner_holding', modifiers.join('+')),
    clear === false && t('manner_appending'),
  ].filter((words) => words !== false);
}

interface StepProps {
  step: PlannedStep;
  earlier: PlannedStep[];
  /** It runs in a frame or page of another site than the card's. */
  isElsewhere: boolean;
}

function Step({ step: { facts, risks, origin }, earlier, isElsewhere }: StepProps): VNode {
  const { action, control, triggers, text, destination, files, drafts = [] } = facts;
  const sender = [control, triggers].find((each) => each?.submits);
  const isEnter = facts.submit || facts.key?.endsWith('Enter');
  const form = sender?.form ?? (isEnter ? control?.form : undefined);
  const soFar = [...earlier.map((each) => each.facts), facts];
  const held = isEnter && !form && !earlier.some((each) => each.facts.control?.ref === control?.ref) && control?.value;
  return (
    <li>
      <p>
        <Summary facts={facts} />
        {mannerOf(facts).map((words) => (
          <Fragment key={words}>
            , <b>{words}</b>
          </Fragment>
        ))}
        {risks.map((risk) => (
          <Fragment key={risk}>
            {' '}
            <span class="chip">{t(`risk_${risk}`)}</span>
          </Fragment>
        ))}
      </p>
      {isElsewhere && (
        <p class="warning">
          <Icon name="globe" />
          {t('onOtherSite', siteOf(origin))}
        </p>
      )}
      {text !== undefined && <Exact text={text} look={action === 'script' || control?.terminal ? 'code' : 'quote'} />}
      {action === 'script' && (
        <p class="warning">
          <Icon name="warning" />
          {t('scriptWarning')}
        </p>
      )}
      {risks.includes('site_data') && (
        <p class="warning">
          <Icon name="warning" />
          {t('siteDataWarning')}
        </p>
      )}
      {facts.cookieDomains && (
        <p class="warning">
          <Icon name="globe" />
          {t('cookieDomains', facts.cookieDomains.join(', '))}
        </p>
      )}
      {facts.description && (
        <>
          <p class="hint">{t('pageToolDescription')}</p>
          <Exact text={facts.description} />
        </>
      )}
      {held && (
        <>
          <p class="hint">{t('fieldHolds')}</p>
          <Exact text={held} />
        </>
      )}
      {control?.dialog && (
        <p class="hint">
          <Sentence of={['inDialog', oneLine(control.dialog)]} />
        </p>
      )}
      {triggers && action !== 'drag' && (
        <p class="hint">
          <Sentence of={['triggers', nameOf(triggers)]} />
        </p>
      )}
      {facts.acceptsDialog && action !== 'dialog' && <p class="hint">{t('acceptsDialog')}</p>}
      {destination && !form && (
        <>
          <p class="hint">{t('leadsTo')}</p>
          <Exact text={destination} look="code" />
        </>
      )}
      {files?.map((file) => (
        <File key={file.path} file={file} />
      ))}
      {form && (
        <>
          <p class="hint">
            <Sentence of={['formSends', siteOf(form.action)]} />
          </p>
          <Fields fields={form.fields} steps={soFar} />
        </>
      )}
      {drafts.length > 0 && (
        <>
          <p class="hint">{t('draftsNear')}</p>
          <Fields fields={drafts} steps={soFar} />
        </>
      )}
    </li>
  );
}

/** The fields were read before the plan ran, so one that the plan fills in points to that step. */
function Fields({ fields, steps }: { fields: FieldFacts[]; steps: StepFacts[] }): VNode {
  const stepThatSets = (ref: string): number =>
    steps.findLastIndex((facts) => facts.control?.ref === ref && setsItsField(facts)) + 1;
  return (
    <dl class="values">
      {fields.map(({ ref, label, value, secret }) => {
        const step = stepThatSets(ref);
        const isSet = step > 0 && (step < steps.length || steps.at(-1)?.action === 'type');
        return (
          <Fragment key={ref}>
            <dt>
              <bdi>{oneLine(label) || t('unnamedField')}</bdi>
            </dt>
            <dd>
              {(value || !isSet) && (
                <Exact text={secret ? t(value === '(empty)' ? 'secretEmpty' : 'secretFilled') : value} look="plain" />
              )}
              {isSet && <i class="hint">{t(value ? 'changedByStep' : 'setByStep', step)}</i>}
            </dd>
          </Fragment>
        );
      })}
    </dl>
  );
}

function File({ file: { path, size, problem } }: { file: FileFacts }): VNode {
  if (problem) {
    return (
      <>
        <Exact text={problem} look="code" />
        <p class="hint">{t('fileProblem')}</p>
      </>
    );
  }
  const [unit, scale] = size >= 1e6 ? ['megabyte', 1e6] : size >= 1e3 ? ['kilobyte', 1e3] : ['byte', 1];
  const options = { style: 'unit', unit, maximumFractionDigits: 1 } as const;
  return <Exact text={`${path} (${(size / scale).toLocaleString(t('language'), options)})`} look="code" />;
}
