import { runAction } from '#core/action';
import { run } from '#jobs/drift-command/run';
import { spec } from '#jobs/drift-command/spec';

await runAction(spec, run);
