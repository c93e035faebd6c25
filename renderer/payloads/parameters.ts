import { PAYLOAD_DEFAULTS, type PayloadParameters } from '@shared/methods/payloads';
import { api } from '../engine/connection';
import { useCase, useParameters } from '../stores/case';
import { edit } from '../stores/casework';
import { attempt } from '../stores/toasts';

export function usePayloadParameters(): PayloadParameters {
  return { ...PAYLOAD_DEFAULTS, ...useParameters<PayloadParameters>('payload') };
}

export function changePayloads(change: Partial<PayloadParameters>): void {
  void attempt(api.changeParameters('payload', change));
}

/** Clearing a message reruns the detector, but to the analyst it is a verdict, and is undone like one. */
export function setCleared(digest: string, clears: boolean, title: string): void {
  edit(
    `the verdict on the message of “${title}”`,
    () => ({}),
    (isDone) => {
      const own: Partial<PayloadParameters> | undefined =
        useCase.getState().status?.settings.parameters.payload;
      const others = (own?.cleared ?? []).filter((each) => each !== digest);
      changePayloads({ cleared: isDone === clears ? [...others, digest] : others });
    },
  );
}
