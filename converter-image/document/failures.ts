/** What the owner of a file is told, wherever its fault is found. */
import { ConversionFailure, type Task } from '../engine.ts';

export function damaged({ source }: Task): ConversionFailure {
  const advice = 'Check that it opens, save it again and upload that copy.';
  return new ConversionFailure('invalid_input', `The file is damaged, cut short or not really ${source}. ${advice}`);
}

export function locked({ params }: Task): ConversionFailure {
  const message = params.input_password
    ? 'The input_password does not open this file.'
    : 'The file is protected. Send its password as the option input_password.';
  return new ConversionFailure('password_required', message);
}

export const OCR_ADVICE = 'The preset ocr reads scans and pictures, from pdf or an image to pdf, txt and md.';

export function textless({ params }: Task): ConversionFailure {
  const advice = params.ocr ? 'None could be read in its pictures.' : OCR_ADVICE;
  return new ConversionFailure('invalid_input', `The file holds no text to convert. ${advice}`);
}
