import type { TabTool, Tools } from '../../worker/handles.ts';
import { emulate } from './emulate.ts';
import { harOf } from './har.ts';
import { callPageTool, listPageTools } from './page-tools.ts';
import { pdfOf } from './pdf.ts';
import { getPerformance } from './performance.ts';
import { pagePreset } from './preset.ts';
import { refuseStray, save } from './shared.ts';
import { getStorage, setStorage } from './storage.ts';

const exportPage: TabTool<'export_page'> = async (args, tab) => {
  if (args.format === 'pdf') {
    refuseStray(args, ['body'], 'format: "har"');
    return save(tab, 'pdf', await pdfOf(tab, args));
  }
  refuseStray(args, ['paper', 'landscape'], 'format: "pdf"');
  const { data, note } = await harOf(tab, args.body === true);
  return `${await save(tab, 'har', data)}\n${note}`;
};

export const devTools: Tools = {
  tab: {
    get_storage: getStorage,
    set_storage: setStorage,
    emulate,
    get_performance: getPerformance,
    export_page: exportPage,
    page_preset: pagePreset,
    list_page_tools: listPageTools,
    call_page_tool: callPageTool,
  },
};
