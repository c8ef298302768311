/** An important rule inside a shadow tree outranks any rule of the page, so the page cannot restyle or hide the host. */
export const STYLE = `
:host { all: initial !important; display: contents !important; }
:host::before, :host::after { content: none !important; }
* { box-sizing: border-box; margin: 0; }
[hidden] { display: none !important; }
.layer {
  --agent: #7b2fd6;
  inset: 0; width: 100%; height: 100%; padding: 0; border: 0; overflow: hidden;
  background: none; pointer-events: none; color-scheme: light dark; direction: ltr;
  font: 14px / 1.4 system-ui, sans-serif; color: light-dark(#1f2023, #e6e7ea);
}
.layer[data-theme=light] { color-scheme: light; }
.layer[data-theme=dark] { color-scheme: dark; }
.layer > * { position: absolute; left: 0; top: 0; }
.mark { border-radius: 4px; outline: 3px solid var(--agent); outline-offset: 2px; box-shadow: 0 0 0 6px #fff; }
.mark.faint { outline: 2px dashed var(--agent); box-shadow: none; }
.mark.filled { outline-width: 2px; outline-offset: 0; box-shadow: none; background: #7b2fd626; border-radius: 0; }
.tag {
  min-width: 22px; max-width: min(420px, 90%); width: max-content; padding: 1px 7px; border-radius: 11px;
  background: var(--agent); color: #fff; box-shadow: 0 0 0 1px #fff; font-size: 13px; line-height: 20px;
  text-align: center; overflow-wrap: anywhere; overflow: clip;
}
.badge { font-weight: 600; }
.badge.faint { background: #fff; color: var(--agent); box-shadow: 0 0 0 1px var(--agent); }
.cursor { transition: translate 200ms ease-out; }
.shield { width: 100%; height: 100%; pointer-events: auto; cursor: crosshair; touch-action: none; }
.lingering { pointer-events: auto; }
.panel {
  z-index: 1; width: min(340px, 100% - 16px); max-height: calc(100% - 16px); overflow: auto; pointer-events: auto;
  border: 2px solid var(--agent); border-radius: 10px; background: light-dark(#fff, #242528);
  box-shadow: 0 4px 16px #0004; overflow-wrap: anywhere;
}
.panel > * { padding: 8px 12px 0; overflow: clip; }
.panel > .from { display: flex; justify-content: space-between; gap: 12px; padding-block: 4px 6px;
  background: var(--agent); color: #fff; font-size: 12px; }
.from > :last-child:not(:first-child) { flex: none; }
.note { font-size: 12px; color: light-dark(#5b6068, #aaaeb5); }
.panel > .buttons { display: flex; flex-wrap: wrap; gap: 6px; justify-content: end; padding-block: 10px; }
button {
  padding: 4px 12px; border: 1px solid light-dark(#c4c8ce, #5a5d63); border-radius: 14px;
  background: none; color: inherit; font: inherit; font-size: 13px; cursor: pointer;
}
button:first-child { margin-right: auto; }
button.main { background: var(--agent); border-color: var(--agent); color: #fff; }
button:disabled { opacity: 0.45; cursor: default; }
button:focus-visible { outline: 2px solid light-dark(#1f2023, #e6e7ea); outline-offset: 1px; }
@media (prefers-reduced-motion) { .cursor { transition: none; } }
@media print { .layer { display: none; } }
`;
