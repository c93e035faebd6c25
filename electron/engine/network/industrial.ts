/**
 * What an industrial function does. `write` changes a value or an output, which masters do all day. `control`
 * stops, restarts, silences or reprograms the device. `survey` asks it what it is.
 */
export type Effect = 'read' | 'write' | 'control' | 'survey' | 'upkeep';

type Functions = Partial<Record<number, [name: string, effect: Effect]>>;

const FUNCTIONS: Partial<Record<string, Functions>> = {
  // Modbus Application Protocol Specification V1.1b3, section 5.1. Names are those of Zeek's modbus.log.
  modbus: {
    1: ['READ_COILS', 'read'],
    2: ['READ_DISCRETE_INPUTS', 'read'],
    3: ['READ_HOLDING_REGISTERS', 'read'],
    4: ['READ_INPUT_REGISTERS', 'read'],
    5: ['WRITE_SINGLE_COIL', 'write'],
    6: ['WRITE_SINGLE_REGISTER', 'write'],
    7: ['READ_EXCEPTION_STATUS', 'read'],
    8: ['DIAGNOSTICS', 'survey'],
    11: ['GET_COMM_EVENT_COUNTER', 'read'],
    12: ['GET_COMM_EVENT_LOG', 'read'],
    15: ['WRITE_MULTIPLE_COILS', 'write'],
    16: ['WRITE_MULTIPLE_REGISTERS', 'write'],
    17: ['REPORT_SLAVE_ID', 'survey'],
    20: ['READ_FILE_RECORD', 'read'],
    21: ['WRITE_FILE_RECORD', 'write'],
    22: ['MASK_WRITE_REGISTER', 'write'],
    23: ['READ_WRITE_MULTIPLE_REGISTERS', 'write'],
    24: ['READ_FIFO_QUEUE', 'read'],
    43: ['ENCAP_INTERFACE_TRANSPORT', 'survey'],
  },
  // IEEE 1815-2012, table 4-2.
  dnp3: {
    0: ['CONFIRM', 'upkeep'],
    1: ['READ', 'read'],
    // Of the clock and of status bits. Outputs are operated.
    2: ['WRITE', 'upkeep'],
    3: ['SELECT', 'write'],
    4: ['OPERATE', 'write'],
    5: ['DIRECT_OPERATE', 'write'],
    6: ['DIRECT_OPERATE_NR', 'write'],
    7: ['IMMED_FREEZE', 'upkeep'],
    8: ['IMMED_FREEZE_NR', 'upkeep'],
    9: ['FREEZE_CLEAR', 'write'],
    10: ['FREEZE_CLEAR_NR', 'write'],
    11: ['FREEZE_AT_TIME', 'upkeep'],
    12: ['FREEZE_AT_TIME_NR', 'upkeep'],
    13: ['COLD_RESTART', 'control'],
    14: ['WARM_RESTART', 'control'],
    15: ['INITIALIZE_DATA', 'control'],
    16: ['INITIALIZE_APPL', 'control'],
    17: ['START_APPL', 'control'],
    18: ['STOP_APPL', 'control'],
    19: ['SAVE_CONFIG', 'control'],
    20: ['ENABLE_UNSOLICITED', 'upkeep'],
    21: ['DISABLE_UNSOLICITED', 'upkeep'],
    22: ['ASSIGN_CLASS', 'upkeep'],
    23: ['DELAY_MEASURE', 'upkeep'],
    24: ['RECORD_CURRENT_TIME', 'upkeep'],
    25: ['OPEN_FILE', 'survey'],
    26: ['CLOSE_FILE', 'upkeep'],
    27: ['DELETE_FILE', 'control'],
    28: ['GET_FILE_INFO', 'survey'],
    29: ['AUTHENTICATE_FILE', 'upkeep'],
    30: ['ABORT_FILE', 'upkeep'],
    31: ['ACTIVATE_CONFIG', 'control'],
    32: ['AUTHENTICATE_REQ', 'upkeep'],
    33: ['AUTHENTICATE_REQ_NR', 'upkeep'],
  },
  // Siemens publishes no specification; the codes are as tshark 4 reports them. From 0x100: groups of user data.
  s7: {
    0x04: ['READ_VARIABLE', 'read'],
    0x05: ['WRITE_VARIABLE', 'write'],
    0x1a: ['REQUEST_DOWNLOAD', 'control'],
    0x1b: ['DOWNLOAD_BLOCK', 'upkeep'],
    0x1c: ['DOWNLOAD_ENDED', 'upkeep'],
    0x1d: ['START_UPLOAD', 'survey'],
    0x1e: ['UPLOAD', 'upkeep'],
    0x1f: ['END_UPLOAD', 'upkeep'],
    0x28: ['PROGRAM_INVOCATION', 'control'],
    0x29: ['STOP', 'control'],
    0xf0: ['SETUP_COMMUNICATION', 'upkeep'],
    0x101: ['PROGRAMMER_COMMAND', 'survey'],
    0x102: ['CYCLIC_DATA', 'read'],
    0x103: ['LIST_BLOCKS', 'survey'],
    0x104: ['CPU_STATUS', 'upkeep'],
    0x105: ['PASSWORD', 'survey'],
    0x106: ['BLOCK_TRANSFER', 'upkeep'],
    0x107: ['CLOCK', 'upkeep'],
  },
};

/** Undefined for a function that is a maker's own, or none at all. */
export const effectOf = (protocol: string, code: number): Effect | undefined =>
  FUNCTIONS[protocol]?.[code]?.[1];

/** A function as the table of events has it. */
export function industrialFunction(
  protocol: string,
  code: number,
): { protocol: string; function: number; function_name?: string; changes: boolean } {
  const [name, effect] = FUNCTIONS[protocol]?.[code] ?? [];
  return {
    protocol,
    function: code,
    function_name: name,
    changes: effect === 'write' || effect === 'control',
  };
}

/** The code of a function that a log names. Zeek writes `unknown-CODE` where it has no name. */
export function industrialCode(protocol: string, name: string): number {
  const known = Object.entries(FUNCTIONS[protocol] ?? {}).find(([, entry]) => entry?.[0] === name);
  return Number(known?.[0] ?? /^unknown-(\d+)$/.exec(name)?.[1]);
}
