import type { Contrast, Mined, MiningRequest, Summary } from '../methods/patterns';

export interface PatternsApi {
  patternSummary(contrast: Contrast, of: 'anomalous' | 'normal'): Summary;
  minePatterns(contrast: Contrast, request: MiningRequest): Mined;
}
