import { useSignal } from '@preact/signals';
import type { ComponentChildren, VNode } from 'preact';
import { Button } from '../../shared/controls.tsx';
import { t } from '../../shared/text.ts';
import { attempt } from '../host.ts';
import { MenuItem, Popover } from '../menu.tsx';

interface RowProps {
  name: string;
  /** The menu's items above Delete. */
  actions?: [label: string, act: () => unknown][];
  onDelete(): Promise<unknown>;
  children: ComponentChildren;
}

/** Something that the user keeps, with a menu. Deleting asks first. */
export function KeptRow({ name, actions = [], onDelete, children }: RowProps): VNode {
  const isDeleting = useSignal(false);
  const remove = (): unknown => attempt(onDelete).then(() => (isDeleting.value = false));
  return (
    <li class="kept">
      <div class="grow">{children}</div>
      <Popover icon="more" label={t('panelMoreFor', name)} side="below">
        {actions.map(([label, act]) => (
          <MenuItem key={label} onPress={act}>
            {label}
          </MenuItem>
        ))}
        <MenuItem onPress={() => (isDeleting.value = true)}>{t('panelDelete')}</MenuItem>
      </Popover>
      {isDeleting.value && (
        <div class="notice bad" role="alert">
          <p>{t('editDeleteQuestion')}</p>
          <Button onPress={() => (isDeleting.value = false)}>{t('editCancel')}</Button>
          <Button look="danger" onPress={remove}>
            {t('panelDeleteForGood')}
          </Button>
        </div>
      )}
    </li>
  );
}
