import { RPC_INTERFACES } from './rpc-interfaces';

/** A call as the table of events has it. What is not known is left out. */
export interface RpcCall {
  interface?: string;
  interface_name?: string;
  opnum?: number;
  operation?: string;
}

function numbered(list: string): string[] {
  const operations: string[] = [];
  for (const word of list.split(/\s+/)) {
    const [first, name] = word.split(':');
    if (name === undefined) operations.push(first);
    else operations[Number(first)] = name;
  }
  return operations;
}

const INTERFACES = RPC_INTERFACES.map(([name, uuid, list]) => ({ name, uuid, operations: numbered(list) }));
const BY_UUID = new Map(INTERFACES.map((known) => [known.uuid, known]));
const BY_NAME = new Map(INTERFACES.map((known) => [known.name.toLowerCase(), known]));

/** Names a call seen on the wire. */
export function rpcCallOf(uuid: string, opnum: number): RpcCall {
  const known = BY_UUID.get(uuid);
  return { interface: uuid, interface_name: known?.name, opnum, operation: known?.operations[opnum] };
}

/** Numbers a call that a log names. Zeek writes `unknown-UUID` and `unknown-OPNUM` where it has no name. */
export function rpcCallNamed(endpoint: string, operation: string): RpcCall {
  const unnamed = (text: string): string | undefined => /^unknown-(.+)/.exec(text)?.[1].toLowerCase();
  const uuid = unnamed(endpoint) ?? BY_NAME.get(endpoint.split(' ')[0].toLowerCase())?.uuid;
  if (uuid === undefined) return { interface_name: endpoint, operation };
  const known = BY_UUID.get(uuid);
  const opnum = Number(unnamed(operation) ?? known?.operations.indexOf(operation));
  return opnum >= 0 ? rpcCallOf(uuid, opnum) : { interface: uuid, interface_name: known?.name, operation };
}

/** The interface that a pipe of this name usually carries, for calls whose binding was not seen. */
export function interfaceOfPipe(pipe: string): string | undefined {
  return BY_NAME.get(pipe.toLowerCase())?.uuid;
}
