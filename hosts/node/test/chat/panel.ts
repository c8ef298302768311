import { randomUUID } from 'node:crypto';
import { methods } from '../../../../protocol/wire/methods.ts';
import { until } from '../../src/trial/until.ts';

/** Plays the side panel, on a fake browser's connection. */
export class FakePanel {
  notices = [];

  static async open(setting, id = 'aa') {
    return new FakePanel(await setting.browser(id));
  }

  constructor(browser) {
    this.browser = browser;
    browser.peer.listen(methods.chatNotice, (notice) => this.notices.push(notice));
  }

  request(name, params = {}) {
    return this.browser.peer.request(methods.chatRequest, { name, params });
  }

  heard(name) {
    return this.notices.filter((notice) => notice.name === name).map(({ params }) => params);
  }

  chat(agent, chatId = randomUUID()) {
    const events = (type) =>
      this.heard('chats/events')
        .flatMap((notice) => (notice.chatId === chatId ? notice.events : []))
        .filter((event) => !type || event.type === type);
    const request = (name, params) => this.request(name, { chatId, ...params });
    const send = (text, more) => request('chats/send', { agent: agent.name, text, ...more });
    /** The nth event of that type, once it has come. */
    const next = (type, nth = 1) => until(() => events(type)[nth - 1], { what: `${type} ${nth}` });
    /** Sends a message, and resolves with the end of its turn and what was said in it. */
    const run = async (text, more) => {
      await send(text, more);
      const { seq } = events('message').at(-1);
      const end = await until(() => events('end').find((event) => event.seq > seq), { what: 'the end of the turn' });
      const said = events('text').filter((event) => event.seq > seq);
      return { ...end, said: said.map((event) => event.text).join('') };
    };
    return { id: chatId, events, request, send, next, run };
  }
}
