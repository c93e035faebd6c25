import { formatAddress, formatIpv4 } from '@shared/network/addresses';
import { u32be } from '../binary/fields';

export const macAt = (bytes: Buffer, at: number): string =>
  bytes.toString('hex', at, at + 6).replace(/..(?!$)/g, '$&:');

/** Empty for 0.0.0.0, which a host uses while it has no address. */
export const ipv4At = (bytes: Buffer, at: number): string =>
  u32be(bytes, at) ? formatIpv4(u32be(bytes, at)) : '';

export const ipv6At = (bytes: Buffer, at: number): string =>
  formatAddress([u32be(bytes, at), u32be(bytes, at + 4), u32be(bytes, at + 8), u32be(bytes, at + 12)]);
