/** The parts of a flow that a column can be mapped to, and what the window calls them. */
export const MAPPED_FIELDS = {
  src: 'Source address',
  dst: 'Destination address',
  sport: 'Source port',
  dport: 'Destination port',
  proto: 'Protocol',
  start: 'Start time',
  date: 'Date, if apart',
  end: 'End time',
  duration: 'Duration',
  packets: 'Packets in all',
  srcPackets: 'Packets from source',
  dstPackets: 'Packets from destination',
  bytes: 'Bytes in all',
  srcBytes: 'Bytes from source',
  dstBytes: 'Bytes from destination',
  state: 'Connection state',
  flags: 'TCP flags',
  action: 'Allowed or blocked',
  service: 'Service',
  name: 'Server name',
  label: 'Label',
} as const;
export type MappedField = keyof typeof MAPPED_FIELDS;

export const DATE_ORDERS = ['day-first', 'month-first', 'year-first'] as const;
export type DateOrder = (typeof DATE_ORDERS)[number];

/** What one row stands for: both directions of a flow, one direction, or one packet. */
export const ROW_KINDS = ['two-way', 'one-way', 'packet'] as const;
export type RowKind = (typeof ROW_KINDS)[number];

export const DURATION_UNITS = ['h', 'min', 's', 'ms', 'us', 'ns'] as const;
export type DurationUnit = (typeof DURATION_UNITS)[number];

/** What a time that is a bare number counts: seconds or their fractions since 1970, or the days of a spreadsheet. */
export const TIME_NUMBERS = ['count', 'days'] as const;

/** Corrects how a table is read. Whatever it leaves out is detected as usual. */
export interface TableMapping {
  /** The header that this mapping is for. If empty, it is for any table that has the columns it names. */
  header: string[];
  /** The name of the column that holds each field, or '' for none. */
  columns: Partial<Record<MappedField, string>>;
  rows?: RowKind;
  durationUnit?: DurationUnit;
  timeZone?: string;
  dateOrder?: DateOrder;
  timeNumbers?: (typeof TIME_NUMBERS)[number];
  /** Of the first row, for dates that have none. */
  year?: number;
}
