import { expect, test } from 'vitest';
import { dnp3Check } from '@engine/ingest/protocols/industrial/dnp3';
import { client, decodeDatagrams, decodeStream, server } from '../../support/conversation';
import { DNP3, MODBUS, S7 } from '../../support/protocol-samples/industrial';

test.each([502, 5020])('Modbus on port %i', (port) => {
  expect(decodeStream(MODBUS, { port }).events).toMatchObject([
    { function: 3, target: 'unit 17, address 107', changes: false, error: undefined },
    { function_name: 'WRITE_SINGLE_COIL', changes: true, error: 'ILLEGAL_DATA_ADDRESS' },
    { function: 8, changes: true },
  ]);
});

test('Modbus that starts with a response does not take the device for the master', () => {
  const turns = [client(MODBUS[1].bytes), server(MODBUS[0].bytes)];
  expect(decodeStream(turns, { port: 502 }).events).toMatchObject([{ record: 2, function: 3 }]);
});

test('the DNP3 checksum has the catalogued check value', () => {
  expect(dnp3Check(Buffer.from('123456789'))).toBe(0xea82);
});

test.each([decodeStream, decodeDatagrams])('DNP3 requests, with the refusal', (decode) => {
  expect(decode(DNP3).events).toMatchObject([
    { function_name: 'READ', target: 'outstation 10, group 60', changes: false },
    { function_name: 'COLD_RESTART', changes: true, error: 'NO_FUNC_CODE_SUPPORT' },
  ]);
});

test('S7 names the memory that is read, and a stop', () => {
  expect(decodeStream(S7).events).toMatchObject([
    { function_name: 'READ_VARIABLE', target: 'data block 5, byte 10', error: 'INVALID_ADDRESS' },
    { function_name: 'STOP', changes: true },
  ]);
});
