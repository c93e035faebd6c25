import { PAYLOAD_DEFAULTS, type PayloadParameters } from '@shared/methods/payloads';
import { api } from '../engine/connection';
import { useParameters } from '../stores/case';
import { attempt } from '../stores/toasts';

export function usePayloadParameters(): PayloadParameters {
  return { ...PAYLOAD_DEFAULTS, ...useParameters<PayloadParameters>('payload') };
}

export function changePayloads(change: Partial<PayloadParameters>): void {
  void attempt(api.changeParameters('payload', change));
}
