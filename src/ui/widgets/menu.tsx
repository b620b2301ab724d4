import type { LucideIcon } from 'lucide-preact';
import type { ComponentChildren } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import './menu.css';

interface MenuProps {
  label: string;
  /** What the button shows. */
  face: ComponentChildren;
  class?: string;
  children: ComponentChildren;
}

/** A button that drops a list of links and buttons. Choosing one, Escape or a click elsewhere closes it. */
export function Menu({ label, face, class: look = 'button quiet icon-only', children }: MenuProps) {
  const [open, setOpen] = useState(false);
  const button = useRef<HTMLButtonElement>(null);
  const list = useRef<HTMLDivElement>(null);
  const items = () => [...list.current!.querySelectorAll<HTMLElement>('a, button:enabled')];

  useLayoutEffect(() => {
    const menu = list.current!;
    button.current!.popoverTargetElement = menu;
    if (!open) return;
    const { left, bottom } = button.current!.getBoundingClientRect();
    menu.style.left = `${Math.max(4, Math.min(left, innerWidth - menu.offsetWidth - 8))}px`;
    menu.style.top = `${bottom + 4}px`;
    items()[0]?.focus();
  }, [open]);

  function onKeyDown(event: KeyboardEvent) {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const all = items();
    all.at((all.indexOf(event.target as HTMLElement) + by) % all.length)?.focus();
  }

  return (
    <>
      <button ref={button} type="button" class={look} title={label}>
        <span class="visually-hidden">{label} </span>
        {face}
      </button>
      <div
        ref={list}
        class="menu"
        popover="auto"
        role="group"
        aria-label={label}
        onToggle={(event) => setOpen(event.newState === 'open')}
        onClick={(event) => (event.target as Element).closest('a, button') && list.current?.hidePopover()}
        onKeyDown={onKeyDown}
      >
        {open && children}
      </div>
    </>
  );
}

interface MenuItemProps {
  icon?: LucideIcon;
  current?: boolean;
  onClick(): void;
  children: ComponentChildren;
}

export function MenuItem({ icon: Icon, current, onClick, children }: MenuItemProps) {
  return (
    <button type="button" class="menu-item" aria-current={current} onClick={onClick}>
      {Icon && <Icon />}
      {children}
    </button>
  );
}
