export { quote, untrusted } from '../../../../protocol/untrusted.ts';
