import type { Verdict } from '@shared/case/casework';
import type { NetworkSettings, Signature } from '@shared/case/network';
import type { NetworkStore } from './store/network-store';
import { isSameFinding, overlapOf } from './summary/signatures';

type Titled = Signature & { title: string };

/** The newest word on a finding takes the place of all earlier ones. No verdict takes them back. */
export function withVerdict(
  settings: NetworkSettings,
  finding: Titled,
  verdict?: Verdict,
  note = '',
): NetworkSettings {
  const { kind, subject, members, title } = finding;
  const others = settings.verdicts.filter(
    (judged) =>
      !isSameFinding(judged, finding) && !(judged.verdict === 'attack' && overlapOf(judged, finding) >= 0.5),
  );
  return {
    ...settings,
    verdicts: verdict ? [...others, { kind, subject, members, title, verdict, note }] : others,
  };
}

export async function recordVerdict(
  network: NetworkStore,
  finding: Titled,
  verdict?: Verdict,
): Promise<void> {
  await network.change((record) => ({ ...record, settings: withVerdict(record.settings, finding, verdict) }));
}
