import type { Value } from '@shared/api/flows';
import type { EventRow } from '@shared/api/protocols';
import { formatTime } from '@shared/base/time';
import { capitalised, formatBytes, formatDuration } from '@shared/base/units';
import {
  fieldsOfKind,
  type EventFields,
  type EventFieldType,
  type EventKind,
} from '@shared/traffic/event-kinds';

/** The fields that tell an event in one line. A grid that is short of room keeps them first, in this order. */
export const TELLING: { [Kind in EventKind]: (keyof EventFields<Kind> & string)[] } = {
  dns: ['query', 'type', 'rcode', 'answers'],
  http: ['method', 'host', 'uri', 'status'],
  tls: ['server_name', 'version', 'issuer'],
  login: ['protocol', 'account', 'result', 'service', 'client_software'],
  smb: ['action', 'path', 'share', 'status'],
  rpc: ['interface_name', 'operation', 'pipe'],
  ldap: ['base', 'filter'],
  mail: ['sender', 'recipients', 'subject'],
  file: ['name', 'type', 'size'],
  industrial: ['protocol', 'function_name', 'target', 'error'],
  link: ['protocol', 'action', 'mac', 'host_name'],
};

const TITLES: Partial<Record<string, string>> = {
  uri: 'URI',
  alpn: 'ALPN',
  ja3: 'JA3',
  ja4: 'JA4',
  mac: 'MAC',
  frame_mac: 'Frame’s MAC',
  mime: 'Media type',
  sha1: 'SHA-1',
  sha256: 'SHA-256',
  rcode: 'Response',
  interface: 'UUID',
  interface_name: 'Interface',
  function: 'Code',
  function_name: 'Function',
};

export const titleOfField = (name: string): string => TITLES[name] ?? capitalised(name.replaceAll('_', ' '));

/** How a measure is written. Other fields are text already. */
export function formatOf(type: EventFieldType, zone: string): ((value: number) => string) | undefined {
  if (type === 'time') return (seconds) => formatTime(seconds, zone, 'minute');
  return type === 'bytes' ? formatBytes : type === 'seconds' ? formatDuration : undefined;
}

/** By the field's own name, without those that have no value. */
export function textsOf({ kind, values }: EventRow, zone: string): Map<string, string> {
  const textOf = (type: EventFieldType, value: Value): string =>
    typeof value === 'number' ? (formatOf(type, zone) ?? String)(value) : (value ?? '');
  const texts = fieldsOfKind(kind).map(
    ([name, { type }]) => [name, textOf(type, values[`${kind}.${name}`])] as const,
  );
  return new Map(texts.filter(([, text]) => text !== ''));
}

export function lineOf(event: EventRow, zone: string): string {
  const texts = textsOf(event, zone);
  const telling = TELLING[event.kind].flatMap((name) => texts.get(name) ?? []);
  return [...new Set(telling.length > 0 ? telling : texts.values())].join(' · ');
}
