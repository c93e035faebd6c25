import type { FlowTable } from '../../../traffic/flow-table';

interface PacketColumns {
  ipBytes: Float64Array;
  wireBytes: Float64Array;
  exchange: Uint32Array;
  /** Text codes. */
  protocol: Uint32Array;
  info: Uint32Array;
  /** 1 where `protocol` is a Protocol cell, and 0 where it is the name of a service. */
  namesProtocol: Uint8Array;
}

/** Until they are assembled, packets are rows of a flow table, and borrow the columns that they have no use for. */
export function packetColumns(rows: FlowTable): PacketColumns {
  return {
    ipBytes: rows.srcBytes,
    wireBytes: rows.dstBytes,
    exchange: rows.dstPackets,
    protocol: rows.service,
    info: rows.url,
    namesProtocol: rows.state,
  };
}
