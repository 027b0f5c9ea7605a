import java.math.BigInteger;
import java.util.List;
import org.bouncycastle.asn1.ASN1Primitive;
import org.bouncycastle.asn1.x9.X9ECParameters;
import org.bouncycastle.crypto.*;
import org.bouncycastle.crypto.agreement.X25519Agreement;
import org.bouncycastle.crypto.digests.*;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.generators.*;
import org.bouncycastle.crypto.macs.*;
import org.bouncycastle.crypto.modes.*;
import org.bouncycastle.crypto.paddings.PaddedBufferedBlockCipher;
import org.bouncycastle.crypto.params.*;
import org.bouncycastle.crypto.signers.*;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.Strings;
import org.bouncycastle.util.encoders.*;

/** Bouncy Castle's lightweight API. */
public class UsesBouncyCastle {
    private static final byte[] MESSAGE = Strings.toUTF8ByteArray("Grüße! The quick brown fox jumps over the lazy dog.");
    private static final byte[] KEY = Hex.decode("000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f");

    public static void main(String[] arguments) throws Exception {
        digests();
        macs();
        ciphers();
        edwards();
        ecdsa();
    }

    static void digests() {
        for (Digest digest : List.of(new SHA256Digest(), new SHA512Digest(), new SHA3Digest(), new Blake2bDigest())) {
            byte[] sum = new byte[digest.getDigestSize()];
            digest.update(MESSAGE, 0, MESSAGE.length);
            digest.doFinal(sum, 0);
            Print.values(digest.getAlgorithmName(), Hex.toHexString(sum));
        }
    }

    static void macs() {
        for (Mac mac : List.of(new HMac(new SHA256Digest()), new CMac(new AESEngine()), new Poly1305())) {
            byte[] tag = new byte[mac.getMacSize()];
            mac.init(new KeyParameter(KEY));
            mac.update(MESSAGE, 0, MESSAGE.length);
            mac.doFinal(tag, 0);
            Print.values(mac.getAlgorithmName(), Base64.toBase64String(tag));
        }
        PKCS5S2ParametersGenerator stretcher = new PKCS5S2ParametersGenerator(new SHA256Digest());
        stretcher.init(MESSAGE, KEY, 10);
        Print.values(Hex.toHexString(((KeyParameter) stretcher.generateDerivedParameters(128)).getKey()));
    }

    static void ciphers() throws Exception {
        for (AEADCipher cipher : List.of(new GCMBlockCipher(new AESEngine()), new ChaCha20Poly1305())) {
            byte[] sealed = process(cipher, true, MESSAGE);
            Print.values(Hex.toHexString(sealed), Strings.fromUTF8ByteArray(process(cipher, false, sealed)));
            sealed[3] ^= 1;
            Print.failure(() -> process(cipher, false, sealed));
        }
        BufferedBlockCipher chained = new PaddedBufferedBlockCipher(new CBCBlockCipher(new AESEngine()));
        chained.init(true, new ParametersWithIV(new KeyParameter(KEY), new byte[16]));
        byte[] out = new byte[chained.getOutputSize(MESSAGE.length)];
        chained.doFinal(out, chained.processBytes(MESSAGE, 0, MESSAGE.length, out, 0));
        Print.values(Hex.toHexString(out));
    }

    private static byte[] process(AEADCipher cipher, boolean seals, byte[] in) throws InvalidCipherTextException {
        cipher.init(seals, new AEADParameters(new KeyParameter(KEY), 128, Arrays.copyOf(KEY, 12), new byte[] {1, 2}));
        byte[] out = new byte[cipher.getOutputSize(in.length)];
        cipher.doFinal(out, cipher.processBytes(in, 0, in.length, out, 0));
        return out;
    }

    static void edwards() throws Exception {
        Ed25519PrivateKeyParameters key = new Ed25519PrivateKeyParameters(KEY);
        signAndVerify(new Ed25519Signer(), key, key.generatePublicKey());
        X25519Agreement agreement = new X25519Agreement();
        byte[] secret = new byte[agreement.getAgreementSize()];
        agreement.init(new X25519PrivateKeyParameters(KEY));
        agreement.calculateAgreement(new X25519PrivateKeyParameters(MESSAGE, 0).generatePublicKey(), secret, 0);
        Print.values(Hex.toHexString(secret));
    }

    static void ecdsa() throws Exception {
        X9ECParameters curve = CustomNamedCurves.getByName("secp256r1");
        ECDomainParameters domain = new ECDomainParameters(curve);
        BigInteger secret = new BigInteger(1, KEY);
        ECPublicKeyParameters open = new ECPublicKeyParameters(curve.getG().multiply(secret), domain);
        Signer signer = new DSADigestSigner(new ECDSASigner(new HMacDSAKCalculator(new SHA256Digest())),
                new SHA256Digest());
        byte[] signature = signAndVerify(signer, new ECPrivateKeyParameters(secret, domain), open);
        Print.values(ASN1Primitive.fromByteArray(signature));
    }

    private static byte[] signAndVerify(Signer signer, CipherParameters secret, CipherParameters open)
            throws CryptoException {
        signer.init(true, secret);
        signer.update(MESSAGE, 0, MESSAGE.length);
        byte[] signature = signer.generateSignature();
        signer.init(false, open);
        for (int start = 0; start < 2; start++) {
            signer.update(MESSAGE, start, MESSAGE.length - start);
            Print.values(Hex.toHexString(signature), signer.verifySignature(signature));
        }
        return signature;
    }
}
