import { runAction } from '#core/action';
import { run } from '#jobs/plan/run';
import { spec } from '#jobs/plan/spec';

await runAction(spec, run);
