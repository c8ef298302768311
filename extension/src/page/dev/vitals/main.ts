// A script of its own, so that only a page which is measured loads the library.

import { type MetricWithAttribution, onCLS, onFCP, onINP, onLCP, onTTFB } from 'web-vitals/attribution';
import type { Vital } from '../vitals.ts';

function detailOf({ name, attribution }: MetricWithAttribution): Pick<Vital, 'element' | 'parts'> {
  switch (name) {
    case 'LCP':
      return {
        element: attribution.target,
        parts: {
          'first byte': attribution.timeToFirstByte,
          'load delay': attribution.resourceLoadDelay,
          load: attribution.resourceLoadDuration,
          'render delay': attribution.elementRenderDelay,
        },
      };
    case 'INP':
      return {
        element: attribution.interactionTarget,
        parts: {
          'input delay': attribution.inputDelay,
          handlers: attribution.processingDuration,
          presentation: attribution.presentationDelay,
        },
      };
    case 'CLS':
      return { element: attribution.largestShiftTarget };
    default:
      return {};
  }
}

if (!globalThis.tabductVitals) {
  const vitals = new Map<string, Vital>();
  globalThis.tabductVitals = vitals;
  const note = (metric: MetricWithAttribution): void => {
    const { name, value, rating } = metric;
    vitals.set(name, { name, value, rating, ...detailOf(metric) });
  };
  for (const observe of [onTTFB, onFCP, onLCP, onCLS, onINP]) observe(note, { reportAllChanges: true });
}
