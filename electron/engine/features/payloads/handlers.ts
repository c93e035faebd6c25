import type { Handlers } from '@shared/api';
import type { PayloadsApi } from '@shared/api/payloads';
import { UserError } from '@shared/base/errors';
import { quote } from '@shared/filter/write';
import type { NotedMessage } from '@shared/methods/payloads';
import { derived } from '../../base/derived';
import type { PayloadDetail } from '../../detect/detectors/payload';
import { noteAt, reportAt } from '../../detect/detectors/payload/threshold';
import type { Watched } from '../../detect/detectors/payload/watch';
import { flowKey } from '../../traffic/flow-identity';
import { assessed, assessmentOf, flaggingOf } from '../kit/analysis';
import type { Desk } from '../kit/desk';

const strongestFirst = (a: NotedMessage, b: NotedMessage): number => b.bits - a.bits || a.time - b.time;

const atThreshold = derived((detail: PayloadDetail, threshold: number): PayloadDetail => ({
  ...detail,
  services: detail.services.map((watched) => ({
    ...watched,
    report: reportAt(watched, threshold),
    notes: watched.notes.map((note) => noteAt(note, threshold)),
  })),
}));

export function payloadsApi(desk: Desk): Handlers<PayloadsApi> {
  function detail(): PayloadDetail {
    const analysis = desk.analysis();
    return atThreshold(
      assessmentOf(analysis.outcomes.payload).detail,
      flaggingOf(analysis, 'payload')?.bar ?? 1,
    );
  }

  function watched(key: string): Watched {
    const found = detail().services.find(({ report }) => report.key === key);
    if (!found) throw new UserError('The content of this service is no longer judged.');
    return found;
  }

  return {
    payloadOverview() {
      const { services, unjudged } = detail();
      const strongest = ({ notes }: Watched): number =>
        notes.reduce((most, { state, bits }) => (state === 'alert' ? Math.max(most, bits) : most), -1);
      return {
        services: services.toSorted((a, b) => strongest(b) - strongest(a)).map(({ report }) => report),
        unjudged,
      };
    },

    async payloadMessages(service, filter) {
      const { notes } = watched(service);
      const noted = new Set(notes.map(({ flow }) => flow));
      const selected = new Set(
        (await desk.analysis().store.select(filter)).filter((flow) => noted.has(flow)),
      );
      return notes
        .filter(({ flow, state, thrownOut }) => selected.has(flow) && (state !== 'normal' || thrownOut))
        .map((note) => ({ ...note, remarks: undefined }))
        .sort(strongestFirst);
    },

    async payloadMessage(key, { flow, part }) {
      const { traffic, runner } = desk.analysis();
      const { service, report, notes } = watched(key);
      const note = notes.find((each) => each.flow === flow && each.part === part);
      if (!note) throw new UserError('This message is no longer unusual.');
      const [file, record] = [traffic.files[traffic.flows.file[flow]].name, traffic.flows.record[flow]];
      return {
        bytes: await runner.run('payloads', 'message', {
          traffic,
          http: report.http,
          serviceFlows: service.flows.length,
          id: { flow, part },
        }),
        surprises: note.remarks.map(({ start, end, text }) => ({ start, end, text })),
        target: {
          kind: 'flow',
          key: flowKey(traffic, flow),
          title: `${note.client} → ${report.name}`,
          filter: `file = ${quote(file)} and record = ${record}`,
        },
      };
    },

    payloadAlertOf(key) {
      const { set, findingOfFlow } = assessed(desk.analysis()).findings;
      const index = set.findings.findIndex((finding) => finding.key === key);
      const best = detail()
        .services.flatMap(({ report, notes }) => notes.map((note) => ({ ...note, service: report.key })))
        .filter(({ flow, state }) => index >= 0 && findingOfFlow[flow] === index && state === 'alert')
        .sort(strongestFirst)
        .at(0);
      return best ? { service: best.service, id: { flow: best.flow, part: best.part } } : null;
    },
  };
}
