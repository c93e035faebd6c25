import type { Dice } from './dice';
import { hex, word } from './frames';
import { MIDNIGHT, type Dialogue } from './wire';

// RFC 4120, section 5, with noise in place of all that is encrypted.

const AES_256 = 18;
const PRE_AUTHENTICATION_REQUIRED = 25;
const NETBIOS_ADDRESS = 20;
const PROOF = { ticket: 1, timestamp: 2 };
const TYPE = { asReq: 10, asRep: 11, tgsReq: 12, tgsRep: 13, apReq: 14, error: 30 };

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, ...word(length)];
  return Buffer.concat([Buffer.of(tag, ...size), body]);
}

type Fields = Record<number, Buffer>;

const small = (value: number): Buffer => der(2, Buffer.of(value));
const text = (value: string): Buffer => der(0x1b, Buffer.from(value));
const list = (...items: Buffer[]): Buffer => der(0x30, ...items);
const record = (fields: Fields): Buffer =>
  list(...Object.entries(fields).map(([number, value]) => der(0xa0 + Number(number), value)));
const application = (type: number, fields: Fields): Buffer => der(0x60 + type, record(fields));

const REALM = text('OFFICE.EXAMPLE');
const VERSION = small(5);
const GRANTING_SERVICE = 'krbtgt/OFFICE.EXAMPLE';

const principal = (name: string): Buffer =>
  record({ 0: small(name.includes('/') ? 2 : 1), 1: list(...name.split('/').map(text)) });
const sealed = (dice: Dice, bytes: number): Buffer =>
  record({ 0: small(AES_256), 2: der(4, dice.noise(bytes)) });
const ticket = (dice: Dice, service: string): Buffer =>
  application(1, { 0: VERSION, 1: REALM, 2: principal(service), 3: sealed(dice, 240) });
const moment = (time: number): Buffer =>
  der(0x18, Buffer.from(new Date((MIDNIGHT + time) * 1000).toISOString().replace(/[-:T]|\.\d+/g, '')));

const shownTicket = (dice: Dice, service: string): Buffer =>
  application(TYPE.apReq, {
    0: VERSION,
    1: small(TYPE.apReq),
    2: hex('0305 00 00000000'),
    3: ticket(dice, service),
    4: sealed(dice, 80),
  });

function request(dice: Dice, type: number, asked: Fields, proof?: [type: number, value: Buffer]): Buffer {
  const body = {
    0: hex('0305 00 40810010'),
    2: REALM,
    5: moment(2 * 86_400),
    7: der(2, Buffer.of(1), dice.noise(3)),
    8: list(small(AES_256)),
    ...asked,
  };
  const proofs: Fields = proof ? { 3: list(record({ 1: small(proof[0]), 2: der(4, proof[1]) })) } : {};
  return application(type, { 1: VERSION, 2: small(type), ...proofs, 4: record(body) });
}

const grant = (dice: Dice, type: number, account: string, service: string): Buffer =>
  application(type, {
    0: VERSION,
    1: small(type),
    3: REALM,
    4: principal(account),
    5: ticket(dice, service),
    6: sealed(dice, 160),
  });

const overTcp = (...messages: Buffer[]): Dialogue =>
  messages.map((message) => Buffer.concat([word(0), word(message.length), message]));

/** Two connections, as Windows makes them: it is told to prove its password, and then does. */
export function logOnDialogues(dice: Dice, time: number, account: string, machine: string): Dialogue[] {
  const address = der(4, Buffer.from(machine.toUpperCase().padEnd(16)));
  const asked = {
    1: principal(account),
    3: principal(GRANTING_SERVICE),
    9: list(record({ 0: small(NETBIOS_ADDRESS), 1: address })),
  };
  const prompt = application(TYPE.error, {
    0: VERSION,
    1: small(TYPE.error),
    4: moment(time),
    5: small(0),
    6: small(PRE_AUTHENTICATION_REQUIRED),
    9: REALM,
    10: principal(GRANTING_SERVICE),
  });
  return [
    overTcp(request(dice, TYPE.asReq, asked), prompt),
    overTcp(
      request(dice, TYPE.asReq, asked, [PROOF.timestamp, sealed(dice, 56)]),
      grant(dice, TYPE.asRep, account, GRANTING_SERVICE),
    ),
  ];
}

export const ticketDialogue = (dice: Dice, account: string, service: string): Dialogue =>
  overTcp(
    request(dice, TYPE.tgsReq, { 3: principal(service) }, [
      PROOF.ticket,
      shownTicket(dice, GRANTING_SERVICE),
    ]),
    grant(dice, TYPE.tgsRep, account, service),
  );

/** A ticket as it is shown to its service (RFC 4121, 4.1). */
export const ticketToken = (dice: Dice, service: string): Buffer =>
  der(0x60, hex('0609 2a864886f712010202 0100'), shownTicket(dice, service));
