import type { DatagramProtocol, FrameProtocol, StreamProtocol } from './kit/decoder';

// The first that recognises a flow gets it, so those that are surest of themselves come first.
export const STREAM_PROTOCOLS: StreamProtocol[] = [];

export const DATAGRAM_PROTOCOLS: DatagramProtocol[] = [];

export const FRAME_PROTOCOLS: FrameProtocol[] = [];
