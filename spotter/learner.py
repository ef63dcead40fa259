"""A network with its optimiser and its averaged copy: one step of learning, and the state to resume from."""

import copy
import math

import torch
from torch import nn
from torch.nn.parallel import DistributedDataParallel

from .devices import Team, autocast, fast_dtype
from .feed import Batch
from .modelfile import Weights
from .preset import Preset


def learning_rate(preset: Preset, step: int, done: float) -> float:
    """At `step` (from 0), when the share `done` of the run is over."""
    if preset.decay == "cosine":
        factor = 0.01 + 0.99 * (1 + math.cos(math.pi * done)) / 2
    else:
        factor = 0.1 ** sum(done >= share for share in preset.decay_at)
    return preset.learning_rate * factor * min(1, (step + 1) / (preset.warmup + 1))


def _optimiser(model: nn.Module, preset: Preset) -> torch.optim.Optimizer:
    learned = [parameter for parameter in model.parameters() if parameter.requires_grad]
    groups = [
        {"params": [p for p in learned if p.ndim > 1], "weight_decay": preset.weight_decay},
        {"params": [p for p in learned if p.ndim <= 1], "weight_decay": 0.0},
    ]
    if preset.optimiser == "sgd":
        return torch.optim.SGD(groups, preset.learning_rate, momentum=0.9)
    return torch.optim.AdamW(groups, preset.learning_rate, betas=(0.9, 0.99), fused=learned[0].is_cuda or None)


class Learner:
    def __init__(self, model: nn.Module, preset: Preset, device: torch.device, team: Team) -> None:
        self.preset, self.device, self.mixed = preset, device, preset.precision == "mixed"
        self.model = model.to(device).train()
        self.shared = DistributedDataParallel(model) if team.size > 1 else model
        self.averaged = copy.deepcopy(model).to(device).eval().requires_grad_(False)
        self.optimiser = _optimiser(model, preset)
        self.scaler = torch.amp.GradScaler(device.type, enabled=self.mixed and fast_dtype(device) == torch.float16)
        self._parameters = list(model.parameters())
        self._live, self._means = (
            [tensor for tensor in each.state_dict(keep_vars=True).values() if tensor.is_floating_point()]
            for each in (model, self.averaged)
        )

    def step(self, batch: Batch, step: int, done: float) -> dict[str, torch.Tensor]:
        """Learn from one batch. Nothing here waits for the device."""
        for group in self.optimiser.param_groups:
            group["lr"] = learning_rate(self.preset, step, done)
        with autocast(self.device, self.mixed):
            losses = self.shared(batch)
        self.optimiser.zero_grad()
        self.scaler.scale(torch.stack([loss.float() for loss in losses.values()]).sum()).backward()
        self.scaler.unscale_(self.optimiser)
        nn.utils.clip_grad_norm_(self._parameters, self.preset.clip)
        self.scaler.step(self.optimiser)
        self.scaler.update()
        # Early on the average is short, or it would be mostly the starting weights.
        with torch.no_grad():
            torch._foreach_lerp_(self._means, self._live, 1 - min(self.preset.average, step / (step + 10)))
        return {name: loss.detach().float() for name, loss in losses.items()}

    def finite(self) -> bool:
        return bool(torch.stack([tensor.isfinite().all() for tensor in self._live]).all())

    def state(self) -> Weights:
        state = {f"model/{name}": tensor for name, tensor in self.model.state_dict().items()}
        state |= {f"averaged/{name}": tensor for name, tensor in self.averaged.state_dict().items()}
        for name, parameter in self.model.named_parameters():
            state |= {f"optimiser/{name}/{key}": v for key, v in self.optimiser.state.get(parameter, {}).items()}
        return state

    def restore(self, state: Weights) -> None:
        def under(prefix: str) -> Weights:
            return {name.removeprefix(prefix): tensor for name, tensor in state.items() if name.startswith(prefix)}

        self.model.load_state_dict(under("model/"))
        self.averaged.load_state_dict(under("averaged/"))
        names = {parameter: name for name, parameter in self.model.named_parameters()}
        moments = {}
        for index, parameter in enumerate(p for group in self.optimiser.param_groups for p in group["params"]):
            # The fused optimiser needs each moment laid out in memory as its parameter is.
            moments[index] = {
                key: torch.empty_like(parameter).copy_(tensor) if tensor.ndim else tensor.clone()
                for key, tensor in under(f"optimiser/{names[parameter]}/").items()
            }
        self.optimiser.load_state_dict(self.optimiser.state_dict() | {"state": moments})
