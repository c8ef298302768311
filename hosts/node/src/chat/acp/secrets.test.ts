import assert from 'node:assert/strict';
import { test } from 'node:test';
import { Recorder } from '../turns/recorder.ts';
import { Secrets } from './secrets.ts';

const env = { API_KEY: 'sk-live-0123456789', DB: 'postgres://me:hunter2@db/shop', DB_PASSWORD: 'postgres' };

test('a key is hidden however a model cuts it into pieces, and other words stay', () => {
  const text = `Use ${env.API_KEY} on ${env.DB}, not sk-live`;
  for (let size = 1; size <= text.length; size++) {
    let written = '';
    const recorder = new Recorder(1, (entry) => {
      written += entry.text;
    });
    recorder.secrets = new Secrets(env);
    for (let at = 0; at < text.length; at += size) {
      recorder.take({
        sessionUpdate: 'agent_message_chunk',
        content: { type: 'text', text: text.slice(at, at + size) },
      });
      recorder.flush({ more: true });
    }
    recorder.flush();
    assert.match(written, /^Use .{0,3}\[hidden\] on postgres:\/\/.{0,3}\[hidden\]@db\/shop, not sk-live$/);
    assert.equal(recorder.answer, written);
  }
});
