import type { Target } from '../case/casework';
import type { MessageId, NotedMessage, ServiceReport, Surprise, Unjudged } from '../methods/payloads';

interface PayloadOverview {
  /** Those with the strongest alerts first. */
  services: ServiceReport[];
  unjudged: Unjudged[];
}

interface MessageDetail {
  bytes: Uint8Array;
  /** Strongest first. */
  surprises: Surprise[];
  /** Its flow, for verdicts and notes. */
  target: Target;
}

export interface PayloadsApi {
  payloadOverview(): PayloadOverview;
  /** The alerts and thrown-out messages of a service whose flows match the filter, strongest first. */
  payloadMessages(service: string, filter: string): NotedMessage[];
  payloadMessage(service: string, id: MessageId): MessageDetail;
  /** The strongest alert among a finding's flows. */
  payloadAlertOf(finding: string): { service: string; id: MessageId } | null;
}
