import type { RecordedVerdict } from '../../investigation/verdicts';
import type { OpenDump } from '../../tools/dumps/open-dump';
import { recordedFor } from '../investigation/recorded';
import { useDump } from '../widgets/use-dump';

/** For a question. */
export const verdictsOf = (dump: OpenDump): RecordedVerdict[] =>
  recordedFor(dump).verdicts.all.value.map(({ address, verdict, reason }) => ({ address, verdict, reason }));

/** The component draws again when anyone records one. */
export const useVerdicts = (): RecordedVerdict[] => verdictsOf(useDump());
