import type { ComponentChildren, VNode } from 'preact';
import { type Screen, urlOf } from '../contract.ts';
import { Problem } from './status.tsx';
import { t } from './text.ts';

const LINKED = ['settings', 'activity', 'help'] as const;

/** The frame of every screen that fills a tab. */
export function Page({ screen, children }: { screen: Exclude<Screen, 'popup'>; children: ComponentChildren }): VNode {
  return (
    <>
      <header class="masthead">
        <p class="line brand">
          <img src="/icons/48.png" alt="" width="22" height="22" />
          {t('name')}
        </p>
        <nav>
          {LINKED.map((each) => (
            <a key={each} href={urlOf(each)} aria-current={each === screen ? 'page' : undefined}>
              {t(each)}
            </a>
          ))}
        </nav>
      </header>
      <main>
        <h1>{t(screen)}</h1>
        {children}
        <Problem />
      </main>
    </>
  );
}

export function Section({
  title,
  hint,
  children,
}: {
  title: string;
  hint?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <section>
      <h2>{title}</h2>
      {hint && <p class="hint">{hint}</p>}
      <div class="sheet">{children}</div>
    </section>
  );
}
