import { useEffect, useRef, useState } from 'react';
import { messageOf } from '@shared/base/errors';
import type { Warehouse } from '@shared/case/warehouse';
import { api } from '../../engine/connection';

/** Until the window closes. A password is only ever offered to the server and account that took it. */
const passwords = new Map<string, string>();
const keyOf = ({ url, user, authority }: Warehouse): string => JSON.stringify([url, user, authority]);

export const knownPassword = (warehouse: Warehouse): string => passwords.get(keyOf(warehouse)) ?? '';
export const rememberPassword = (warehouse: Warehouse, password: string): unknown =>
  passwords.set(keyOf(warehouse), password);

export interface Call {
  isBusy: boolean;
  fault: string;
  run(work: () => Promise<unknown>): void;
  cancel(): void;
}

/** A dialog's talk with a warehouse. Leaving the dialog cancels it. */
export function useCall(): Call {
  const [state, setState] = useState({ isBusy: false, fault: '' });
  const running = useRef<object>(null);
  const [cancel] = useState(() => (): void => {
    if (running.current) void api.cancelWarehouse();
    running.current = null;
    setState({ isBusy: false, fault: '' });
  });
  useEffect(() => cancel, [cancel]);

  function run(work: () => Promise<unknown>): void {
    const own = (running.current = {});
    const end = (fault: string): void => {
      if (running.current !== own) return;
      running.current = null;
      setState({ isBusy: false, fault });
    };
    setState({ isBusy: true, fault: '' });
    work().then(
      () => end(''),
      (error: unknown) => end(messageOf(error)),
    );
  }
  return { ...state, run, cancel };
}
