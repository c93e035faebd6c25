import { formatBytes } from '@shared/base/units';
import { serviceWords } from '../../../detect/kit/words';
import { serviceOf } from '../../../network/ports';
import { addressText } from '../../../traffic/address-book';
import { WAY } from '../../../traffic/behaviours/parties';
import { isRoutine } from '../../../traffic/behaviours/roles';
import { hasFailed } from '../../../traffic/flow-table';
import { hasRole } from '../../../traffic/identities/roles';
import { textAt } from '../../../traffic/text-dictionary';
import type { Diary, Telling } from './diary';

const UPLOAD_BYTES = 100_000;
const DOWNLOAD_BYTES = 5_000_000;
/** A service that this many hosts use is part of the furniture. */
const MANY_CLIENTS = 4;

function contact(diary: Diary, flow: number): Telling {
  const { traffic, census, behaviours, parties, inside } = diary.scene;
  const { flows } = traffic;
  const behaviour = behaviours.of[flow];
  const [server, isCaller, isInVain] = [flows.dst[flow], diary.isCaller(flow), hasFailed(flows, flow)];
  const isLookUp = parties.way[flow] === WAY.resolver;
  const service = [
    textAt(traffic.texts, flows.service[flow]).toUpperCase(),
    serviceWords(serviceOf(flows.proto[flow], flows.dport[flow])),
  ];
  const at =
    isCaller && parties.of[flow] !== 0
      ? `${parties.way[flow] === WAY.proxy ? 'through' : 'at'} ${addressText(traffic.addresses, server)}`
      : '';
  return {
    text: `${isLookUp ? 'First look-up under' : isCaller ? 'First contact with' : 'First called by'} ${diary.peer(flow)}`,
    detail: [service.filter(Boolean).join(' on '), at, isInVain && 'in vain'].filter(Boolean).join(', '),
    isRoutine:
      isRoutine(census.role[behaviour]) ||
      isLookUp ||
      diary.isWithVendor(flow) ||
      (!isCaller && isInVain) ||
      (inside[server] === 1 &&
        (census.clients[behaviour] >= MANY_CLIENTS || hasRole(traffic, server, 'controller'))),
  };
}

/** First contacts, and bulk in either direction. `rows` are the host's flows. */
export function noteFlows(diary: Diary, rows: Uint32Array): void {
  const { flows } = diary.scene.traffic;
  for (const flow of rows) {
    const [peer, time, isCaller] = [diary.peerKey(flow), flows.start[flow], diary.isCaller(flow)];
    diary.note(
      'contact',
      `${peer} ${isCaller} ${diary.scene.parties.way[flow] === WAY.resolver}`,
      flow,
      time,
      () => contact(diary, flow),
    );
    const [sent, received] = isCaller
      ? [flows.srcBytes[flow], flows.dstBytes[flow]]
      : [flows.dstBytes[flow], flows.srcBytes[flow]];
    const isUpload = sent > 2 * received;
    if (isUpload ? sent < UPLOAD_BYTES : received < DOWNLOAD_BYTES) continue;
    diary.note(isUpload ? 'upload' : 'download', peer, flow, time, ({ bytes }) => ({
      text: `${isUpload ? 'Sent' : 'Received'} ${formatBytes(bytes)} ${isUpload ? 'to' : 'from'} ${diary.peer(flow)}`,
      detail: serviceWords(serviceOf(flows.proto[flow], flows.dport[flow])),
      // A server is there to send.
      isRoutine: isUpload ? !isCaller : diary.isWithVendor(flow),
    })).bytes += isUpload ? sent : received;
  }
}
