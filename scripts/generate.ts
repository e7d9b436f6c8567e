// Writes each action.yml, the tables in each action's README, and the JSON Schemas. Names limit it to some actions.
import { writeAtomically } from '#core/files';
import { generatedFiles } from './generated-files.ts';

for (const [file, text] of await generatedFiles(process.argv.slice(2))) writeAtomically(file, text);
