package dev.sweepyard.tensor;

import java.util.List;
import java.util.Optional;

/**
 * The libtorch operators that we use, each as a one-line TorchScript method. DJL's own arrays lack bf16 and the fused
 * kernels; a script module reaches all of libtorch, and gradients flow through it.
 */
enum Operator {
    EMPTY("shape: List[int], type: int", "torch.empty(shape, dtype=type)"),
    ZEROS("shape: List[int], type: int, device: str", "torch.zeros(shape, dtype=type, device=torch.device(device))"),
    CAST("x: Tensor, type: int", "torch.to(x, type)"),
    MOVE("x: Tensor, device: str, queued: bool", "torch.to(x, torch.device(device), None, queued)"),
    REINTERPRET("x: Tensor, type: int", "torch.view_copy(x, dtype=type)"),
    CLONE("x: Tensor", "torch.clone(x)"),
    CONTIGUOUS("x: Tensor", "torch.contiguous(x)"),
    DETACH("x: Tensor", "torch.detach(x)"),
    CLEAR("x: Tensor", "torch.zero_(x)"),
    COPY_INTO("x: Tensor, source: Tensor", "torch.copy_(x, source)"),

    RESHAPE("x: Tensor, shape: List[int]", "torch.reshape(x, shape)"),
    EXPAND("x: Tensor, shape: List[int]", "torch.expand(x, shape)"),
    TRANSPOSE("x: Tensor, a: int, b: int", "torch.transpose(x, a, b)"),
    NARROW("x: Tensor, start: int, length: int", "torch.narrow(x, 0, start, length)"),
    UNBIND("x: Tensor, axis: int", "torch.unbind(x, axis)", "List[Tensor]"),
    CONCAT("xs: List[Tensor], axis: int", "torch.cat(xs, axis)"),

    ROWS("x: Tensor, ids: Tensor, sparse: bool", "torch.embedding(x, ids, -1, False, sparse)"),
    GATHER("x: Tensor, ids: Tensor", "torch.gather(x, -1, ids)"),
    PLUS_ROWS("x: Tensor, ids: Tensor, rows: Tensor", "torch.index_add(x, 0, ids, rows)"),
    WITH_ROWS("x: Tensor, ids: Tensor, rows: Tensor", "torch.index_copy(x, 0, ids, rows)"),

    ADD("x: Tensor, y: Tensor, scale: float", "torch.add(x, y, alpha=scale)"),
    ADD_INTO("x: Tensor, y: Tensor, scale: float", "torch.add_(x, y, alpha=scale)"),
    ADD_NUMBER("x: Tensor, y: float", "torch.add(x, y)"),
    MULTIPLY("x: Tensor, y: Tensor", "torch.mul(x, y)"),
    MULTIPLY_NUMBER("x: Tensor, y: float", "torch.mul(x, y)"),
    DIVIDE("x: Tensor, y: Tensor", "torch.div(x, y)"),
    AT_LEAST("x: Tensor, low: float", "torch.clamp_min(x, low)"),
    MAXIMUM("x: Tensor, y: Tensor", "torch.maximum(x, y)"),
    SIN("x: Tensor", "torch.sin(x)"),
    COS("x: Tensor", "torch.cos(x)"),
    EXP("x: Tensor", "torch.exp(x)"),
    POWER("x: Tensor, exponent: float", "torch.pow(x, exponent)"),
    ABS("x: Tensor", "torch.abs(x)"),
    DIFFERS("x: Tensor, y: Tensor", "torch.ne(x, y)"),
    EXCEEDS("x: Tensor, y: Tensor", "torch.gt(x, y)"),
    FILL_WHERE("x: Tensor, mask: Tensor, value: float", "torch.masked_fill(x, mask, value)"),
    SUM("x: Tensor", "torch.sum(x)"),
    ROW_SUMS("x: Tensor", "torch.sum(x, [-1], True)"),
    NORM("x: Tensor", "torch.linalg_vector_norm(x, 2, dtype=6)"),
    ROW_NORMS("x: Tensor", "torch.linalg_vector_norm(x, 2, [-1], True)"),
    NORM_OF_EACH("xs: List[Tensor]", "torch.stack(torch._foreach_norm(xs, 2, 6))"),
    TOP_INDICES("x: Tensor, k: int", "torch.topk(x, k)[1]"),

    LINEAR("x: Tensor, weight: Tensor, bias: Tensor", "torch.linear(x, weight, bias)"),
    LINEAR_WITHOUT_BIAS("x: Tensor, weight: Tensor", "torch.linear(x, weight)"),
    ARRANGE_MATRIX("weight: Tensor", "ops.mkldnn._reorder_linear_weight(weight, 1024)"),
    ARRANGED_LINEAR(
            "x: Tensor, weight: Tensor, bias: Tensor",
            "ops.mkldnn._linear_pointwise(x, weight, bias, 'none', annotate(List[Optional[number]], []), '')"),
    ADD_MATMUL("x: Tensor, a: Tensor, b: Tensor", "torch.addmm(x, a, b)"),
    MATMUL("x: Tensor, y: Tensor", "torch.matmul(x, y)"),
    ADD_PRODUCT("x: Tensor, a: Tensor, b: Tensor, scale: float", "torch.baddbmm(x, a, b, alpha=scale)"),
    SOFTMAX("x: Tensor", "torch.softmax(x, -1)"),
    FLASH_ATTENTION(
            "q: Tensor, k: Tensor, v: Tensor, edges: Tensor, longest: int, dropout: float, causal: bool",
            "torch._flash_attention_forward(q, k, v, edges, edges, longest, longest, dropout, causal, False)[0]"),
    DROPOUT("x: Tensor, probability: float", "torch.dropout(x, probability, True)"),
    GELU("x: Tensor, approximation: str", "torch.gelu(x, approximate=approximation)"),
    RELU("x: Tensor", "torch.relu(x)"),
    TANH("x: Tensor", "torch.tanh(x)"),
    LAYER_NORM(
            "x: Tensor, shape: List[int], weight: Tensor, bias: Tensor, epsilon: float",
            "torch.layer_norm(x, shape, weight, bias, epsilon)"),
    BATCH_NORM(
            "x: Tensor, weight: Tensor, bias: Tensor, mean: Tensor, variance: Tensor, training: bool",
            "torch.batch_norm(x, weight, bias, mean, variance, training, 0.1, 1e-05, False)"),
    HUBER("x: Tensor, target: Tensor, delta: float", "torch.huber_loss(x, target, 0, delta)"),
    LSTM(
            "x: Tensor, start: Tensor, weights: List[Tensor], training: bool",
            "torch.lstm(x, [start, start], weights, True, 1, 0., training, False, False)[0]"),
    CROSS_ENTROPY(
            "x: Tensor, target: Tensor, smoothing: float",
            "torch.cross_entropy_loss(x, target, None, 0, -100, smoothing)"),

    GRADIENTS(
            "loss: Tensor, leaves: List[Tensor]",
            "torch.grad([loss], leaves, None, None, False, True)",
            "List[Optional[Tensor]]"),

    COPY_EACH("xs: List[Tensor], sources: List[Tensor]", "torch._foreach_copy_(xs, sources)", "NoneType"),
    SCALE_EACH("xs: List[Tensor], scale: float", "torch._foreach_mul_(xs, scale)", "NoneType"),
    ADJUST_SCALE(
            "scale: Tensor, streak: Tensor, overflow: Tensor, interval: int",
            "torch._amp_update_scale_(scale, streak, overflow, 2., 0.5, interval)"),
    ADAM(Signatures.ADAM, "torch._fused_adam_" + Signatures.ADAM_CALL, "NoneType"),
    ADAMW(Signatures.ADAM, "torch._fused_adamw_" + Signatures.ADAM_CALL, "NoneType"),
    SGD(
            "xs: List[Tensor], grads: List[Tensor], velocities: List[Tensor], rate: float, decay: float, momentum: float, divisor: Tensor, skip: Tensor",
            "torch._fused_sgd_(xs, grads, velocities, weight_decay=decay, momentum=momentum, lr=rate, dampening=0., nesterov=False, maximize=False, is_first_step=False, grad_scale=divisor, found_inf=skip)",
            "NoneType");

    private static final class Signatures {
        static final String ADAM =
                "xs: List[Tensor], grads: List[Tensor], means: List[Tensor], squares: List[Tensor], steps: List[Tensor], rate: float, decay: float, divisor: Tensor, skip: Tensor";
        static final String ADAM_CALL =
                "(xs, grads, means, squares, annotate(List[Tensor], []), steps, lr=rate, beta1=0.9, beta2=0.999, weight_decay=decay, eps=1e-08, amsgrad=False, maximize=False, grad_scale=divisor, found_inf=skip)";
    }

    private final String parameters;
    private final String expression;
    private final String result;

    Operator(String parameters, String expression) {
        this(parameters, expression, "Tensor");
    }

    Operator(String parameters, String expression, String result) {
        this.parameters = parameters;
        this.expression = expression;
        this.result = result;
    }

    /** Builds for other processors may lack oneDNN, and an unknown name would fail the whole script. */
    boolean isAvailable() {
        return !expression.startsWith("ops.mkldnn.") || Hardware.processorHasBf16();
    }

    String source() {
        String body = result.equals("NoneType") ? expression + "\n    return None" : "return " + expression;
        return "  def %s(self: __torch__.Operators, %s) -> %s:\n    %s\n".formatted(name(), parameters, result, body);
    }

    Tensor call(Object... arguments) {
        return Torch.call(this, arguments).get(0).orElseThrow();
    }

    List<Tensor> callForAll(Object... arguments) {
        return Torch.call(this, arguments).stream().flatMap(Optional::stream).toList();
    }
}
