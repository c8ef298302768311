import { ToolError } from '../../../../protocol/errors.ts';
import type { ToolArguments } from '../../../../protocol/generated/types.ts';
import { isForPage, isForSite, type Preset, type PresetContent, parseMatch, siteIn } from '../../saved/presets.ts';
import type { Page, TabHandle, TabTool } from '../../worker/handles.ts';
import { replyFor } from '../observe/script.ts';
import { bounded, limitOf } from '../output/bounded.ts';
import { quote } from '../output/untrusted.ts';
import { invalid, refuseStray, sitePage } from './shared.ts';

type Arguments = ToolArguments['page_preset'];

const sourceOf = ({ css, code }: PresetContent): string =>
  [css && `/* CSS */\n${css}`, code && `// Script\n${code}`].filter(Boolean).join('\n\n');

function lineOf({ name, match, ticked, draftBy }: Preset): string {
  return `${quote(name)} ${match} ${draftBy !== undefined ? 'draft' : ticked ? 'on' : 'off'}`;
}

function list(presets: Preset[], args: Arguments): string {
  if (presets.length === 0) return args.name ? 'This site has no preset of that name.' : 'This site has no presets.';
  const entries = presets.map((preset) => (args.name ? `${lineOf(preset)}\n${sourceOf(preset)}` : lineOf(preset)));
  return bounded(entries.join('\n'), args);
}

/** What is left out stays as in `old`. */
function contentOf({ path, css, code }: Arguments, name: string, page: Page, old?: Preset): PresetContent {
  const site = old ? siteIn(old.match) : new URL(page.url).host;
  if (site.startsWith('*'))
    throw invalid(`That preset is for ${site}, and a draft is for this site alone.`, 'Save it under another name.');
  const match = path === undefined && old ? old.match : parseMatch(site + (path ?? ''));
  const content = { name, match: match ?? '', css: css ?? old?.css ?? '', code: code ?? old?.code ?? '' };
  if (!isForSite(content, page.url)) throw invalid('No pattern can be made of this site and "path".');
  if (!content.css && !content.code) throw invalid('Give "css", "code" or both.');
  return content;
}

async function run(tab: TabHandle, page: Page, preset: Preset, args: Arguments): Promise<string> {
  if (!isForPage(preset, page.url)) throw invalid(`That preset is for ${preset.match}.`, 'Navigate to such a page.');
  // A style sheet can read a page too, by the pictures that it loads, and can uncover what is masked.
  const permit = await tab.authorize({
    describe: () => ({ facts: { action: 'script', text: sourceOf(preset) }, page }),
  });
  if (preset.css) await permit.addStyle(page, preset.css);
  const styled = preset.css ? 'Its CSS holds until the page is left.' : '';
  const script = { code: preset.code, args: {}, maxChars: limitOf(args) };
  const ran = preset.code && replyFor(await permit.runScript(page, script), { maxChars: 0 });
  return [styled, ran].filter(Boolean).join('\n');
}

export const pagePreset: TabTool<'page_preset'> = async (args, tab) => {
  const { action } = args;
  const name = args.name?.trim();
  if (action !== 'save') refuseStray(args, ['path', 'css', 'code'], 'action: "save"');
  if (action !== 'list') refuseStray(args, ['cursor'], 'action: "list"');
  const page = await sitePage(tab);
  const presets = tab.presets(page).filter((preset) => preset.name === (name ?? preset.name));
  if (action === 'list') return list(presets, args);
  if (!name) throw invalid(`Action "${action}" needs "name".`);
  const draft = presets.find(({ draftBy }) => draftBy !== undefined);
  const latest = draft ?? presets[0];

  if (action === 'save') {
    const content = contentOf(args, name, page, latest);
    const text = `${name}\n${content.match}\n\n${sourceOf(content)}`;
    const permit = await tab.authorize({ describe: () => ({ facts: { action: 'save_preset', text }, page }) });
    await permit.saveDraft(content);
    return `Saved a draft for ${content.match}. It runs by itself only once the user ticks it in Tabduct's Settings. action: "run" tries it now.`;
  }
  if (!latest)
    throw new ToolError('TARGET_NOT_FOUND', 'This site has no preset of that name.', 'List them.', 'not_started');
  if (action === 'run') return run(tab, page, latest, args);
  if (!draft)
    throw new ToolError(
      'NOT_ALLOWED',
      'Only a draft can be deleted.',
      'Ask the user to delete it in Settings.',
      'not_started',
    );
  const permit = await tab.authorize({ describe: () => ({ facts: { action: 'delete_preset', text: name }, page }) });
  await permit.deleteDraft(draft.id);
  return 'Deleted the draft.';
};
