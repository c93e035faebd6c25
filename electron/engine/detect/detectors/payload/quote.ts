import { maskTokens, maskUri, percentDecoded, quoteField, readsAsCode } from '../../../network/masking';
import type { Remark } from './sensors/sensor';

const REQUEST_LINE = /^([A-Z_-]{3,20}) ([^\r\n]+) HTTP\/\d/;
const LONGEST_TARGET = 160;

/** Whether a remark is on one field, whose value has a syntax that no mere password has. */
export function isOnCode(message: Buffer, { field, start, end }: Remark): boolean {
  return (
    field !== undefined && readsAsCode(percentDecoded(percentDecoded(message.toString('latin1', start, end))))
  );
}

/** A request in a few words: its method and path, and the one value that raised the alert if that is code. */
export function quoteRequest(message: Buffer, remarks: Remark[]): string {
  const line = REQUEST_LINE.exec(message.toString('latin1'));
  if (!line) return '';
  const path = maskUri(line[2].split(/[?#]/)[0]).replace(/[^!-~]/g, (sign) => encodeURIComponent(sign));
  const request = `${line[1]} ${path.length > LONGEST_TARGET ? `${path.slice(0, LONGEST_TARGET)}…` : path}`;
  const remark = remarks.find((each) => isOnCode(message, each));
  if (remark?.field === undefined) return request;
  const value = quoteField(remark.field, message.toString('latin1', remark.start, remark.end));
  return `${request} with “${maskTokens(remark.field).slice(0, 40)}” set to ${value}`;
}
