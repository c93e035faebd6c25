import { ACK, FIN, RST, STATE, SYN, TCP, UDP } from '@shared/network/protocols';

// What one side of a connection has done, as bits.
export const SENT = 1;
/** Sent a SYN without ACK. */
export const OPENED = 2;
/** Sent a SYN with ACK. */
export const ACCEPTED = 4;
export const SENT_DATA = 8;
export const FINISHED = 16;
export const RESET = 32;

/** The deeds of a side after it sends `flags`. A RST after its own FIN only turns away late data. */
export function afterFlags(own: number, flags: number): number {
  if (flags & RST) return own & FINISHED ? own : own | RESET;
  if (flags & SYN) return own | (flags & ACK ? ACCEPTED : OPENED);
  return flags & FIN ? own | FINISHED : own;
}

/** Zeek's `conn_state`, from the deeds of the originator and of the responder. */
export function connectionState(proto: number, src: number, dst: number): number {
  if (proto === UDP) return !(dst & SENT) ? STATE.S0 : src & SENT ? STATE.SF : STATE.SHR;
  if (proto !== TCP) return STATE.OTH;

  const established = (dst & (ACCEPTED | OPENED)) !== 0;
  const srcActive = (src & (OPENED | FINISHED | RESET)) !== 0 || (established && (src & SENT) !== 0);
  const dstActive = established || (dst & FINISHED) !== 0;
  if (dst & RESET) {
    if (src & OPENED && !established && !(src & FINISHED) && !(dst & SENT_DATA)) return STATE.REJ;
    return srcActive ? STATE.RSTR : STATE.RSTRH;
  }
  if (src & RESET)
    return dstActive ? STATE.RSTO : src & OPENED && !(src & FINISHED) ? STATE.RSTOS0 : STATE.OTH;
  if (src & dst & FINISHED) return STATE.SF;
  if (src & FINISHED) return dstActive ? STATE.S2 : STATE.SH;
  if (dst & FINISHED) return srcActive ? STATE.S3 : STATE.SHR;
  if (established) return src & SENT ? STATE.S1 : STATE.OTH;
  const carriedOn = dst & SENT && (src | dst) & SENT_DATA;
  return src & OPENED && !carriedOn ? STATE.S0 : STATE.OTH;
}

/** The state of a logged flow, of which only the union of each side's flags is known. */
export function stateFromFlags(proto: number, srcFlags: number, dstFlags: number, answered: boolean): number {
  const deeds = (flags: number, synMeans: number): number =>
    SENT |
    (flags & SYN ? synMeans : 0) |
    (flags & FIN ? FINISHED : 0) |
    (flags & RST && !(flags & FIN) ? RESET : 0);
  return connectionState(proto, deeds(srcFlags, OPENED), answered ? deeds(dstFlags, ACCEPTED) : 0);
}
