import { runAction } from '#core/action';
import { run } from '#jobs/guard/run';
import { spec } from '#jobs/guard/spec';

await runAction(spec, run);
