import type { Handlers } from '@shared/api';
import type { AffectedFinding, SuppressionsApi } from '@shared/api/suppressions';
import { takingTurns } from '../../base/turns';
import { assessed } from '../kit/analysis';
import type { Desk } from '../kit/desk';
import { keepSuppression, standingSuppressions, weighSuppressions } from './suppressions';

export function suppressionsApi(desk: Desk): Handlers<SuppressionsApi> {
  // Each change reads the file and writes it again, so they take turns.
  const inTurn = takingTurns();
  return {
    async suppressionEffects() {
      const analysis = desk.analysis();
      return analysis.findings
        ? (await weighSuppressions(assessed(analysis), analysis.work.suppressions)).effects
        : {};
    },

    async previewSuppression(suppression) {
      const analysis = assessed(desk.analysis());
      const others = analysis.work.suppressions.filter(({ id }) => id !== suppression.id);
      const { effects } = await weighSuppressions(analysis, [...others, suppression]);
      const gone = Object.values((await weighSuppressions(analysis, others)).effects).flatMap(
        ({ hidden }) => hidden,
      );
      const isNew = ({ key }: AffectedFinding): boolean => !gone.some((finding) => finding.key === key);
      const effect = effects[suppression.id];
      return { ...effect, hidden: effect.hidden.filter(isNew) };
    },

    standingSuppressions: () => inTurn(() => standingSuppressions(desk.dataFolder)),

    keepSuppression: (suppression, keep) => inTurn(() => keepSuppression(desk.dataFolder, suppression, keep)),
  };
}
