import type { Dice } from './dice';
import { hex } from './frames';
import { layout, wide } from './smb';

// Calls of the service manager ([MS-SCMR] 3.1.4), as DCE RPC sends them (C706, chapters 12 and 14).

const SERVICE_MANAGER = hex('81bb7a36 4498 f135 ad32 98f038001003 02000000');
const NDR = hex('045d888a eb1c c911 9fe8 08002b104860 02000000');
const PDU = { request: 0, response: 2, bind: 11, bound: 12 };
const OPERATION = { openManager: 15, create: 12, start: 19 };
const FRAGMENT_BYTES = 4280;

const numbers = (...values: number[]): Buffer =>
  Buffer.concat(values.map((value) => layout(4, { 0: value })));

function text(value: string): Buffer {
  const length = value.length + 1;
  return layout(12 + 4 * Math.ceil(length / 2), { 0: length, 8: length, 12: wide(value) });
}

const pdu = (type: number, id: number, body: Buffer): Buffer =>
  layout(16, { 0: Buffer.of(5, 0, type, 3), 4: 0x10, 8: 16 + body.length, 12: id }, body);

/** Each call with its answer: a service is made to run `program`, and is started. */
export function startAsService(dice: Dice, name: string, program: string): [Buffer, Buffer][] {
  const [manager, service] = [0, 1].map(() => layout(20, { 4: dice.noise(16) }));
  const ownProcessOnDemand = numbers(0, 0xf01ff, 0x10, 3, 0);
  const calls: [number, Buffer[], Buffer[]][] = [
    [OPERATION.openManager, [numbers(0, 0, 0xf003f)], [manager]],
    [
      OPERATION.create,
      [manager, text(name), ownProcessOnDemand, text(program), Buffer.alloc(28)],
      [numbers(0), service],
    ],
    [OPERATION.start, [service, numbers(0, 0)], []],
  ];
  const sizes = { 0: FRAGMENT_BYTES, 2: FRAGMENT_BYTES };
  return [
    [
      pdu(PDU.bind, 1, layout(16, { ...sizes, 8: 1, 14: 1 }, SERVICE_MANAGER, NDR)),
      pdu(PDU.bound, 1, layout(20, { ...sizes, 4: 1, 12: 1 }, NDR)),
    ],
    ...calls.map(([operation, given, returned], index): [Buffer, Buffer] => [
      pdu(PDU.request, index + 2, layout(8, { 6: operation }, ...given)),
      pdu(PDU.response, index + 2, layout(8, {}, ...returned, numbers(0))),
    ]),
  ];
}
