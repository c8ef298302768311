import type { Box } from '../../page/dom/frames.ts';
import type { DebugSession } from '../debugger/session.ts';
import { emulatedMetrics } from '../dev/emulation.ts';
import { type Format, JPEG_QUALITY } from './front-tab.ts';

const casting = new WeakSet<DebugSession>();

/** A hidden tab's capture takes half a second, or hangs, unless a screencast keeps its frames coming. */
export async function keepDrawing(session: DebugSession): Promise<void> {
  if (casting.has(session)) return;
  await session.send('Page.startScreencast', { maxWidth: 64, maxHeight: 64, everyNthFrame: 1000 });
  casting.add(session);
}

/**
 * A capture beyond the viewport takes the scrollbars away, which moves things, and does not give them back. Taken away
 * first, the page can be surveyed as it will be pictured.
 */
export async function hideScrollbars(session: DebugSession, hidden: boolean): Promise<void> {
  await session.send('Emulation.setScrollbarsHidden', { hidden });
  // The change shows only when the viewport is next resized.
  const { clientHeight } = (await session.send('Page.getLayoutMetrics')).cssLayoutViewport;
  const emulated = emulatedMetrics(session);
  const size = {
    width: 0,
    deviceScaleFactor: 0,
    mobile: false,
    ...emulated,
    height: (emulated?.height || clientHeight) + 1,
  };
  await session.send('Emulation.setDeviceMetricsOverride', size);
  await session
    .send('Page.getLayoutMetrics')
    .finally(() =>
      emulated
        ? session.send('Emulation.setDeviceMetricsOverride', emulated)
        : session.send('Emulation.clearDeviceMetricsOverride'),
    );
}

export async function captureViewport(session: DebugSession, format: Format): Promise<string> {
  const params = { format, quality: JPEG_QUALITY, optimizeForSpeed: true };
  return (await session.send('Page.captureScreenshot', params)).data;
}

/** `area` is in CSS pixels of the page, and `scale` multiplies its device pixels. */
export async function captureArea(session: DebugSession, format: Format, area: Box, scale: number): Promise<string> {
  const { zoom = 1 } = (await session.send('Page.getLayoutMetrics')).cssVisualViewport;
  const clip = { x: area.x * zoom, y: area.y * zoom, width: area.width * zoom, height: area.height * zoom, scale };
  const params = { format, quality: JPEG_QUALITY, optimizeForSpeed: true, clip, captureBeyondViewport: true };
  return (await session.send('Page.captureScreenshot', params)).data;
}
