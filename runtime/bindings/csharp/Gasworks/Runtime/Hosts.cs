namespace Gasworks
{
    /// <summary>The game's own code. Implement any of the interfaces below this one, and set <see cref="WorldBase.Host"/>.</summary>
    /// <remarks>A hook runs on the thread that made the call. If it throws, that call finishes without its answer, and then throws the same.</remarks>
    public interface IHost
    {
    }

    /// <summary>Says where actors are. Without it, every range passes and nothing moves them.</summary>
    public interface IPlaceHost : IHost
    {
        /// <summary>Where an actor is, or where a despawned one last was; null if it has no place.</summary>
        Placement? Place(Hook hook, Actor actor);
    }

    /// <summary>Answers targeting.</summary>
    public interface ITargetHost : IHost
    {
        /// <summary>Passes everyone in the shape to <see cref="Hook.Found"/>. If it does not call that, whatever is aimed at is found.</summary>
        void FindTargets(Hook hook, in TargetQuery query);
    }

    /// <summary>Moves bodies.</summary>
    public interface IMotionHost : IHost
    {
        /// <summary>An actor has started an ability with an aim, or has confirmed one.</summary>
        void TurnTo(Hook hook, Actor actor, in Targets aim);

        /// <summary>From now on an actor moves like this, or with null by itself again. At a wall, call <see cref="World.BlockMotion"/>.</summary>
        void SetMotion(Hook hook, Actor actor, MotionInfo? motion);

        /// <summary>Put an actor here, whatever is between.</summary>
        void Teleport(Hook hook, Actor actor, Vec3 point);
    }

    /// <summary>Flies projectiles.</summary>
    public interface IProjectileHost : IHost
    {
        /// <summary>Fly it, and later call <see cref="World.ProjectileHit"/>.</summary>
        void Launch(Hook hook, in ProjectileInfo projectile);

        /// <summary>Where a projectile is as it ends. With null, it is taken to have flown straight.</summary>
        Vec3? ProjectilePlace(Hook hook, ProjectileHandle projectile);
    }

    /// <summary>Gives bodies to the actors that content makes.</summary>
    public interface ISpawnHost : IHost
    {
        /// <summary>From here on, the actor's place may be asked for.</summary>
        void Spawn(Hook hook, in SpawnInfo spawn);
    }

    /// <summary>Does the project's host tasks.</summary>
    public interface ITaskHost : IHost
    {
        /// <summary>Whether the game takes it on, to call <see cref="World.FinishTask"/> later. If not, the stand-in runs. It may queue.</summary>
        bool StartTask(Hook hook, TaskHandle task, string name);

        /// <summary>A task that the game took on is no longer wanted.</summary>
        void StopTask(Hook hook, TaskHandle task);
    }

    /// <summary>Runs the project's custom functions and steps.</summary>
    public interface ICustomHost : IHost
    {
        /// <summary>Answers <c>custom('Name', …)</c>, or with null leaves it to the project's stand-in.</summary>
        double? CustomFunction(Hook hook, in CustomCall custom);

        /// <summary>Runs a <c>Custom</c> step. It may queue.</summary>
        void CustomStep(Hook hook, in CustomCall custom);
    }

    /// <summary>Has a say in how long effects last.</summary>
    public interface IDurationHost : IHost
    {
        /// <summary>Gives the seconds that an admitted application lasts.</summary>
        double AdjustDuration(Hook hook, in SpecInfo spec, Actor target, double seconds);
    }

    /// <summary>Has a say in each modifier or step that changes base. Both hooks may queue.</summary>
    public interface IExecutionHost : IHost
    {
        /// <summary>First in an execution. It gives the magnitude to go on with, or null to veto the change.</summary>
        double? BeforeExecute(Hook hook, in Execution execution);

        /// <summary>Last in an execution.</summary>
        void AfterExecute(Hook hook, in Execution execution);
    }

    /// <summary>Hears of each change of an attribute, in this order. Each hook may queue.</summary>
    public interface IChangeHost : IHost
    {
        /// <summary>Before a write to base.</summary>
        void BeforeBaseChange(Hook hook, in AttributeChange change);

        /// <summary>Before current changes.</summary>
        void BeforeChange(Hook hook, in AttributeChange change);

        /// <summary>After current has changed.</summary>
        void AfterChange(Hook hook, in AttributeChange change);

        /// <summary>After a write to base.</summary>
        void AfterBaseChange(Hook hook, in AttributeChange change);
    }

    /// <summary>On a server, checks players' aims. Without it, an aim passes only if the server has checked it by places.</summary>
    public interface IAimHost : IHost
    {
        /// <summary>Whether a client may aim its actor so, as by line of sight. The ability may be none.</summary>
        bool AllowsAim(Hook hook, Actor actor, AbilityId ability, in Targets aim);
    }
}
