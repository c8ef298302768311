import type { VNode } from 'preact';
import type { LinkStatus } from '../contract.ts';
import { Button, IconButton } from './controls.tsx';
import { t } from './text.ts';
import { problem, send } from './worker.ts';

export function Dot({ status }: { status: LinkStatus }): VNode {
  return <span class={`dot ${status.state}`} />;
}

export function StatusText({ status }: { status: LinkStatus }): VNode {
  return (
    <span role="status" class="status">
      {t(`status_${status.state}`)}
    </span>
  );
}

function Start(): VNode {
  return (
    <Button look="primary" onPress={() => send({ type: 'start' })}>
      {t('start')}
    </Button>
  );
}

export function StartButton({ status }: { status: LinkStatus }): VNode | null {
  return status.state === 'stopped' ? <Start /> : null;
}

/** The broken link and its fix, or what the hub has to report. The link marks commands with backticks. */
export function Breakage({ status }: { status: LinkStatus }): VNode | null {
  if (status.state === 'connected') {
    return (
      <>
        {status.notices?.map((notice) => (
          <div class="notice" key={notice}>
            <p>
              <WithCode text={notice} />
            </p>
          </div>
        ))}
      </>
    );
  }
  if (status.state !== 'broken') return null;
  return (
    <div class="notice bad" role="alert">
      <div>
        <strong>{status.cause}</strong>
        <p>
          <WithCode text={status.fix} />
        </p>
      </div>
      <Start />
    </div>
  );
}

export function WithCode({ text }: { text: string }): VNode {
  return <>{text.split('`').map((part, index) => (index % 2 ? <code key={part}>{part}</code> : part))}</>;
}

export function Problem(): VNode | null {
  if (!problem.value) return null;
  return (
    <div class="notice bad problem" role="alert">
      <p>{problem.value}</p>
      <IconButton icon="close" label={t('dismiss')} onPress={() => (problem.value = undefined)} />
    </div>
  );
}

export function StatusLine({ status }: { status: LinkStatus }): VNode {
  return (
    <>
      <div class="field">
        <p class="line">
          <Dot status={status} />
          <StatusText status={status} />
        </p>
        <StartButton status={status} />
      </div>
      <Breakage status={status} />
    </>
  );
}
