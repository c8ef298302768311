import type { ComponentChildren, VNode } from 'preact';
import { useId } from 'preact/hooks';
import { Icon, type IconName } from '../shared/icons.tsx';

interface PopoverProps {
  icon: IconName;
  label: string;
  /** Shown before the icon. */
  text?: string;
  /** Where it unfolds from its button. */
  side: 'below' | 'above';
  children: ComponentChildren;
}

export function Popover({ icon, label, text, side, children }: PopoverProps): VNode {
  const id = useId();
  return (
    <>
      <button
        type="button"
        class={text ? 'quiet' : 'quiet round'}
        popovertarget={id}
        aria-label={label}
        title={label}
        style={{ anchorName: `--${id}` }}
      >
        {text && <span class="clip">{text}</span>}
        <Icon name={icon} />
      </button>
      <div id={id} class={`menu ${side}`} popover="auto" style={{ positionAnchor: `--${id}` }}>
        {children}
      </div>
    </>
  );
}

export function MenuItem({ children, onPress }: { children: ComponentChildren; onPress(): unknown }): VNode {
  const press = (button: HTMLElement): void => {
    button.closest<HTMLElement>('[popover]')?.hidePopover();
    onPress();
  };
  return (
    <button type="button" class="quiet" onClick={(event) => press(event.currentTarget)}>
      {children}
    </button>
  );
}
