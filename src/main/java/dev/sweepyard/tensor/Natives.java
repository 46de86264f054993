package dev.sweepyard.tensor;

import static java.util.Objects.requireNonNull;

import ai.djl.pytorch.jni.JniUtils;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;

/**
 * The functions of DJL's JNI class that we call. DJL's public wrappers do not know bf16, and leak their inputs with
 * the whole graph when a call throws; the class itself is package-private, hence the proxy.
 */
interface Natives {
    long moduleLoad(
            String path,
            int[] device,
            boolean mapLocation,
            String[] extraNames,
            String[] extraValues,
            boolean trainable);

    long moduleRunMethod(long module, String method, long[] values, boolean recordGradients, boolean ownCudaStream);

    void setGraphExecutorOptimize(boolean enabled);

    void torchSetGradMode(boolean enabled);

    boolean torchIsGradMode();

    int torchGetNumThreads();

    void torchSetNumThreads(int threads);

    void torchManualSeed(long seed);

    long torchFromBlob(ByteBuffer data, long[] shape, int type, int layout, int[] device, boolean requiresGrad);

    ByteBuffer torchDirectByteBuffer(long tensor);

    long[] torchSizes(long tensor);

    void torchAttachGrad(long tensor, boolean requiresGrad);

    void torchDeleteTensor(long tensor);

    long iValueFromTensor(long tensor);

    long iValueFromTensorList(long[] tensors);

    long iValueFromBool(boolean value);

    long iValueFromLong(long value);

    long iValueFromLongList(long[] values);

    long iValueFromDouble(double value);

    long iValueFromString(String value);

    boolean iValueIsTensor(long value);

    boolean iValueIsList(long value);

    long iValueToTensor(long value);

    long[] iValueToIValueList(long value);

    void torchDeleteIValue(long value);

    static Natives bind() {
        try {
            Class<?> library =
                    Class.forName("ai.djl.pytorch.jni.PyTorchLibrary", true, JniUtils.class.getClassLoader());
            Field singleton = library.getDeclaredField("LIB");
            singleton.setAccessible(true);
            Object target = singleton.get(null);
            Map<String, Method> methods = new HashMap<>();
            for (Method ours : Natives.class.getMethods()) {
                if (!java.lang.reflect.Modifier.isStatic(ours.getModifiers())) {
                    Method theirs = library.getDeclaredMethod(ours.getName(), ours.getParameterTypes());
                    theirs.setAccessible(true);
                    methods.put(ours.getName(), theirs);
                }
            }
            return (Natives) Proxy.newProxyInstance(
                    Natives.class.getClassLoader(), new Class<?>[] {Natives.class}, (proxy, method, arguments) -> {
                        try {
                            return requireNonNull(methods.get(method.getName())).invoke(target, arguments);
                        } catch (InvocationTargetException e) {
                            throw requireNonNull(e.getCause());
                        }
                    });
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("This version of DJL has other native functions", e);
        }
    }
}
