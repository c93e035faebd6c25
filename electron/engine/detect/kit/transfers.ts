import { selectRows } from '../../base/columns/rows';
import { servicesNamed } from '../../network/ports';
import type { Scene } from '../../traffic/behaviours/scene';
import type { BehaviourId } from '../../traffic/ids';
import type { Traffic } from '../../traffic/traffic';

const FTP = servicesNamed('ftp');

/** In FTP's active mode the server opens the connection that carries a file, so the flow's ends do not tell. */
export function endsOfFile(
  { flows, events: { file } }: Traffic,
  row: number,
): [sender: number, receiver: number] {
  const [src, dst] = [flows.src[file.flow[row]], flows.dst[file.flow[row]]];
  return file.upload[row] ? [src, dst] : [dst, src];
}

/** Gives the behaviour in which a client commands an FTP server. */
export function ftpControls({
  census: { src, dst, service },
}: Scene): (client: number, server: number) => BehaviourId | undefined {
  const controls = selectRows(src.length, (behaviour) => FTP.has(service[behaviour]));
  const byEnds = new Map(
    Array.from(controls, (behaviour) => [`${src[behaviour]} ${dst[behaviour]}`, behaviour]),
  );
  return (client, server) => byEnds.get(`${client} ${server}`);
}
