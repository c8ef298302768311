// The browser launches this as its host. It hands its stdio to the test, which listens on loopback.
import { connect } from 'node:net';

const socket = connect({ port: Number(process.env.RUNNER_PORT), host: '127.0.0.1', noDelay: true });
socket.on('error', () => {}).on('close', () => process.stdout.write('', () => process.exit()));
process.stdout.on('error', () => process.exit());
process.stdin.pipe(socket).pipe(process.stdout);
