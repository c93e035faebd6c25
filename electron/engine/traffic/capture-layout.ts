export interface CaptureInterface {
  linkType: number;
  ticksPerSecond: number;
  offsetSeconds: number;
  snapLength: number;
}

export interface Section {
  /** Where it starts in the file. */
  offset: number;
  littleEndian: boolean;
  interfaces: CaptureInterface[];
}

/** What reading a file taught of its structure. A pcap file is one section with one interface. */
export interface CaptureLayout {
  format: 'pcap' | 'modified pcap' | 'pcapng';
  sections: Section[];
}
