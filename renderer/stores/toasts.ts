import { create } from 'zustand';
import { messageOf } from '@shared/base/errors';

export interface Toast {
  id: number;
  kind: 'done' | 'error' | 'busy';
  text: string;
  action?: { label: string; run: () => void };
}

const SHOW_DONE_MS = 5000;
/** Work that ends sooner needs no notice. */
const SHOW_BUSY_AFTER_MS = 400;

export const useToasts = create<{ toasts: Toast[] }>(() => ({ toasts: [] }));
let lastId = 0;

function show(toast: Omit<Toast, 'id'>): number {
  const id = ++lastId;
  useToasts.setState(({ toasts }) => ({
    toasts: [...toasts.filter(({ text }) => text !== toast.text).slice(-3), { ...toast, id }],
  }));
  return id;
}

export function dismiss(id: number): void {
  useToasts.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }));
}

export function notify(text: string, action?: Toast['action']): void {
  setTimeout(dismiss, SHOW_DONE_MS, show({ kind: 'done', text, action }));
}

/** It stays until dismissed. */
export function showError(error: unknown): void {
  show({ kind: 'error', text: messageOf(error) });
}

/** Shows a failure instead of throwing it, and `doing` while slow work lasts. */
export async function attempt<Result>(work: Promise<Result>, doing?: string): Promise<Result | undefined> {
  let busy = 0;
  const timer = setTimeout(
    () => doing && (busy = show({ kind: 'busy', text: `${doing}…` })),
    SHOW_BUSY_AFTER_MS,
  );
  try {
    return await work;
  } catch (error) {
    showError(error);
    return undefined;
  } finally {
    clearTimeout(timer);
    dismiss(busy);
  }
}

export async function copyText(text: string, what: string, action?: Toast['action']): Promise<void> {
  await attempt(navigator.clipboard.writeText(text).then(() => notify(`Copied ${what}.`, action)));
}
