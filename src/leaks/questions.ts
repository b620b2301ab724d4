import { androidFacts } from './android/android-facts';
import { bitmapImage, bitmaps } from './android/bitmaps';
import { judgedChain } from './chains/judged-chain';
import { waysHeld } from './chains/ways-held';
import { conclusion } from './verdicts/conclusion';
import { contradictions } from './verdicts/contradictions';
import { leaks } from './finding/leaks';
import { leakTrace } from './finding/trace-text';
import { planFix } from './fixing/plan-fix';
import { objectVerdict } from './verdicts/object-verdict';

export const leakQuestions = {
  androidFacts,
  bitmapImage,
  bitmaps,
  conclusion,
  contradictions,
  judgedChain,
  leaks,
  leakTrace,
  objectVerdict,
  planFix,
  waysHeld,
};
