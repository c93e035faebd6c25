import type { Handlers } from '@shared/api';
import type { PatternsApi } from '@shared/api/patterns';
import type { Contrast } from '@shared/methods/patterns';
import { assessed } from '../kit/analysis';
import type { Desk } from '../kit/desk';
import { mined, summarised, type PathContrast } from './contrast';

export function patternsApi(desk: Desk): Handlers<PatternsApi> {
  const withPath = ({ truth, ...contrast }: Contrast): PathContrast => ({
    ...contrast,
    truth: truth && desk.files.pathOf(truth),
  });
  return {
    patternSummary: (contrast, of) => summarised(assessed(desk.analysis()), of, withPath(contrast)),
    minePatterns: (contrast, request) => mined(assessed(desk.analysis()), withPath(contrast), request),
  };
}
