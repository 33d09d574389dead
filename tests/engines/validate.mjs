// Prints the errors that Khronos's validator finds in a GLB, as JSON.
//   node validate.mjs TOOLS_FOLDER FILE
import fs from 'node:fs';
import { createRequire } from 'node:module';

const [tools, file] = process.argv.slice(2);
const validator = createRequire(`${tools}/`)('gltf-validator');
const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), { maxIssues: 0 });
console.log(JSON.stringify(report.issues.messages.filter((message) => message.severity === 0).slice(0, 20)));
